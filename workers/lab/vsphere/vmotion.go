// vMotion. The simulator's own only swaps references: it has no progress, ignores a cancel and moves no file.

package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/vim25/methods"
	"github.com/vmware/govmomi/vim25/mo"
	"github.com/vmware/govmomi/vim25/soap"
	"github.com/vmware/govmomi/vim25/types"
)

const relocateID = "VirtualMachine.relocate"

// Answers the calls that a vMotion is made of.
type mover struct {
	self  types.ManagedObjectReference
	knobs Knobs
}

func (m *mover) Reference() types.ManagedObjectReference { return m.self }

func (m *mover) now() time.Time {
	return time.Now().Add(time.Duration(m.knobs.ClockAheadS) * time.Second)
}

func interceptMove(method *simulator.Method, knobs Knobs) mo.Reference {
	never := time.Now().AddDate(100, 0, 0)
	switch request := method.Body.(type) {
	case *types.RelocateVM_Task, *types.CheckRelocate_Task, *types.CancelTask, *types.CurrentTime:
		handler := &mover{method.This, knobs}
		method.This.Type = "Mover" // or the simulator would find its own object after all
		return handler
	case *types.CreateCollectorForTasks:
		if slices.Contains(knobs.Forget, "history") {
			request.Filter.Time = &types.TaskFilterSpecByTime{BeginTime: &never}
		}
	case *types.QueryEvents:
		if slices.Contains(knobs.Forget, "events") {
			request.Filter.Time = &types.EventFilterSpecByTime{BeginTime: &never}
		}
	}
	return nil
}

func (m *mover) CurrentTime(*types.CurrentTime) soap.HasFault {
	return &methods.CurrentTimeBody{Res: &types.CurrentTimeResponse{Returnval: m.now()}}
}

func (m *mover) CheckRelocateTask(ctx *simulator.Context, request *types.CheckRelocate_Task) soap.HasFault {
	result := types.CheckResult{Vm: &request.Vm, Host: request.Spec.Host}
	for _, text := range m.knobs.CheckErrors {
		result.Error = append(result.Error, types.LocalizedMethodFault{Fault: &types.MigrationFault{}, LocalizedMessage: text})
	}
	for _, text := range m.knobs.CheckWarnings {
		result.Warning = append(result.Warning, types.LocalizedMethodFault{Fault: &types.MigrationFault{}, LocalizedMessage: text})
	}
	task := m.newTask("checkRelocate")
	task.Info.State, task.Info.Result = types.TaskInfoStateSuccess, types.ArrayOfCheckResult{CheckResult: []types.CheckResult{result}}
	return &methods.CheckRelocate_TaskBody{Res: &types.CheckRelocate_TaskResponse{Returnval: ctx.Map.Put(task).Reference()}}
}

func (m *mover) CancelTask(ctx *simulator.Context, _ *types.CancelTask) soap.HasFault {
	task := ctx.Map.Get(m.self).(*simulator.Task)
	switch {
	case task.Info.State != types.TaskInfoStateRunning:
		return &methods.CancelTaskBody{Fault_: simulator.Fault("", &types.InvalidState{})}
	case !task.Info.Cancelable:
		return &methods.CancelTaskBody{Fault_: simulator.Fault("", &types.NotSupported{})}
	}
	task.Info.Cancelled = true
	return &methods.CancelTaskBody{Res: &types.CancelTaskResponse{}}
}

func (m *mover) RelocateVMTask(ctx *simulator.Context, request *types.RelocateVM_Task) soap.HasFault {
	task := m.newTask("relocate")
	task.Info.Cancelable = !m.knobs.Uncancelable
	ctx.Map.Put(task)
	go m.run(&simulator.Context{Context: context.Background(), Map: ctx.Map, Session: ctx.Session}, task, request.Spec)
	return &methods.RelocateVM_TaskBody{Res: &types.RelocateVM_TaskResponse{Returnval: task.Self}}
}

func (m *mover) newTask(name string) *simulator.Task {
	task, now := simulator.CreateTask(m, name, nil), m.now()
	task.Self = types.ManagedObjectReference{Type: "Task", Value: "task-" + uuid.NewString()}
	task.Info.Key, task.Info.Task = task.Self.Value, task.Self
	task.Info.State, task.Info.QueueTime, task.Info.StartTime = types.TaskInfoStateRunning, now, &now
	return task
}

func (m *mover) run(ctx *simulator.Context, task *simulator.Task, spec types.VirtualMachineRelocateSpec) {
	vm := ctx.Map.Get(m.self).(*simulator.VirtualMachine)
	if spec.Host == nil {
		spec.Host = vm.Runtime.Host
	}
	from, to := types.HostEventArgument{Host: *vm.Runtime.Host}, types.HostEventArgument{Host: *spec.Host}
	chain := m.post(ctx, &types.VmBeingHotMigratedEvent{DestHost: to}, from, 0)
	began, length := time.Now(), time.Duration(m.knobs.TaskDelayMs["RelocateVM_Task"])*time.Millisecond
	cancelled := false
	for ; time.Since(began) < length && !cancelled; time.Sleep(10 * time.Millisecond) {
		ctx.WithLock(task, func() {
			task.Info.EventChainId, task.Info.Progress = chain, int32(min(99, 100*time.Since(began)/length))
			cancelled = task.Info.Cancelled
		})
	}
	var failure *types.LocalizedMethodFault
	if message, fails := m.knobs.FailTasks["RelocateVM_Task"]; cancelled {
		failure = &types.LocalizedMethodFault{Fault: &types.RequestCanceled{}, LocalizedMessage: "The task was canceled by a user."}
	} else if fails {
		failure = systemError(message)
	}
	state := types.TaskInfoStateError
	if failure == nil {
		state = types.TaskInfoStateSuccess
		ctx.WithLock(vm, func() { m.place(ctx, vm, spec) })
		m.post(ctx, &types.VmMigratedEvent{SourceHost: from}, to, chain)
	} else {
		m.post(ctx, &types.VmFailedMigrateEvent{DestHost: to, Reason: *failure}, from, chain)
	}
	ctx.WithLock(task, func() {
		now := m.now()
		task.Info.EventChainId, task.Info.Progress, task.Info.Cancelable = chain, 0, false
		task.Info.State, task.Info.Error, task.Info.CompleteTime = state, failure, &now
	})
}

// Returns the event's chain, which is a new one if `chain` is 0.
func (m *mover) post(ctx *simulator.Context, posted types.BaseEvent, host types.HostEventArgument, chain int32) int32 {
	event := posted.GetEvent()
	event.Vm, event.Host = &types.VmEventArgument{Vm: m.self}, &host
	manager := ctx.Map.EventManager()
	ctx.WithLock(manager, func() {
		manager.PostEvent(ctx, &types.PostEvent{EventToPost: posted})
		if event.CreatedTime = m.now(); chain != 0 {
			event.ChainId = chain
		}
	})
	return event.ChainId
}

// At its worst, a vPMEMDisk goes where the VM's home goes unless its policy is repeated. What is copied gets a new name.
func (m *mover) place(ctx *simulator.Context, vm *simulator.VirtualMachine, spec types.VirtualMachineRelocateSpec) {
	host := ctx.Map.Get(*spec.Host).(*simulator.HostSystem)
	name := func(store types.ManagedObjectReference) string { return ctx.Map.Get(store).(*simulator.Datastore).Name }
	home, _, _ := strings.Cut(vm.Config.Files.VmPathName[1:], "]")
	if spec.Datastore != nil {
		home = name(*spec.Datastore)
		for _, path := range []*string{&vm.Config.Files.VmPathName, &vm.Config.Files.LogDirectory} {
			*path = onStore(home, *path)
		}
	}
	for _, device := range vm.Config.Hardware.Device {
		device := device.GetVirtualDevice()
		switch backing := device.Backing.(type) {
		case *types.VirtualNVDIMMBackingInfo:
			backing.FileName = nvdimmFile(host, vm)
		case *types.VirtualDiskLocalPMemBackingInfo:
			hasPolicy := slices.ContainsFunc(spec.DeviceChange, func(change types.BaseVirtualDeviceConfigSpec) bool {
				edit := change.GetVirtualDeviceConfigSpec()
				return edit.Device.GetVirtualDevice().Key == device.Key && len(edit.Profile) > 0
			})
			backing.FileName = onStore(pmemStore(host), backing.FileName)
			if m.knobs.MisplacePmem || !hasPolicy {
				plain := &types.VirtualDiskFlatVer2BackingInfo{DiskMode: backing.DiskMode, Uuid: diskUUID()}
				plain.FileName, device.Backing = onStore(home, backing.FileName), plain
				plain.Datastore = types.NewReference(ctx.Map.FindByName(home, host.Datastore).Reference())
			}
		case *types.VirtualDiskFlatVer2BackingInfo:
			store := spec.Datastore
			for _, locator := range spec.Disk {
				if locator.DiskId == device.Key {
					store = &locator.Datastore
				}
			}
			if store != nil {
				backing.FileName, backing.Datastore = onStore(name(*store), backing.FileName), store
			}
		}
	}
	for i, file := range vm.LayoutEx.File { // the simulator crashes on a file that the VM's host cannot reach
		if store, _, _ := strings.Cut(file.Name[1:], "]"); ctx.Map.FindByName(store, host.Datastore) == nil {
			vm.LayoutEx.File[i].Name = onStore(home, file.Name)
		}
	}
	if spec.Pool != nil {
		vm.ResourcePool = spec.Pool
	}
	vm.Runtime.Host, vm.Summary.Runtime.Host = spec.Host, spec.Host
}

func onStore(store, path string) string {
	_, rest, _ := strings.Cut(path, "]")
	return fmt.Sprintf("[%s]%s", store, rest)
}

// vCenter lists a task as recent for ten minutes after its end.
func forgetMoves(ctx *simulator.Context, vm *simulator.VirtualMachine) {
	vm.RecentTask = slices.DeleteFunc(slices.Clone(vm.RecentTask), func(ref types.ManagedObjectReference) bool {
		info := ctx.Map.Get(ref).(*simulator.Task).Info
		return info.DescriptionId == relocateID && info.CompleteTime != nil
	})
}
