// Where govmomi's simulator is made to act more like vSphere, or to fail on demand.

package main

import (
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

// The simulator's own name for the task of each method that can be failed or slowed.
var taskNames = map[string]string{
	"CloneVM_Task": "CloneVm", "ReconfigVM_Task": "ReconfigVm", "PowerOnVM_Task": "PowerOn",
	"PowerOffVM_Task": "PowerOff", "Destroy_Task": "Destroy", "RelocateVM_Task": "RelocateVm",
}

func delayTasks(byMethod map[string]int) {
	delays := map[string]int{}
	for method, ms := range byMethod {
		delays[taskNames[method]] = ms
		delays["LockHandoff"] = 0 // or the VM could not be read meanwhile
	}
	simulator.TaskDelay.MethodDelay = delays
}

func (lab *Lab) intercept(ctx *simulator.Context, method *simulator.Method) (mo.Reference, types.BaseMethodFault) {
	knobs := lab.currentKnobs()
	if ctx.Session == nil {
		return nil, nil
	}
	if strings.HasPrefix(method.Name, "RetrieveProperties") || method.Name == "Fetch" {
		lab.refresh(ctx, knobs)
	}
	if ctx.Map.IsVPX() {
		if handler := interceptMove(method, knobs); handler != nil {
			return handler, nil
		}
	}
	vm, isVM := ctx.Map.Get(method.This).(*simulator.VirtualMachine)
	if _, isTask := taskNames[method.Name]; !isVM || !(isTask || method.Name == "ShutdownGuest") {
		return nil, nil
	}
	message, fails := knobs.FailTasks[method.Name]
	switch {
	case knobs.FreeLicence:
		return nil, &types.RestrictedVersion{}
	case !ctx.Map.IsVPX() && (method.Name == "CloneVM_Task" || method.Name == "RelocateVM_Task"):
		return nil, &types.NotSupported{}
	case method.Name == "ShutdownGuest" && knobs.GuestAddress == "":
		return nil, &types.ToolsUnavailable{}
	case fails, method.Name == "ShutdownGuest" && knobs.IgnoreShutdown:
		method.This.Type = "Stubborn" // or the simulator would find the VM after all
		return &stubborn{vm.Self, message}, nil
	}
	if request, ok := method.Body.(*types.ReconfigVM_Task); ok {
		placePmem(ctx.Map.Get(*vm.Runtime.Host).(*simulator.HostSystem), vm, request.Spec.DeviceChange, knobs)
	}
	return nil, nil
}

// The simulator has no PMEM logic, and would leave such devices in the VM's home or with no file.
func placePmem(host *simulator.HostSystem, vm *simulator.VirtualMachine, changes []types.BaseVirtualDeviceConfigSpec, knobs Knobs) {
	for _, change := range changes {
		spec := change.GetVirtualDeviceConfigSpec()
		if spec.FileOperation != types.VirtualDeviceConfigSpecFileOperationCreate {
			continue
		}
		device := spec.Device.GetVirtualDevice()
		switch backing := device.Backing.(type) {
		case *types.VirtualNVDIMMBackingInfo:
			backing.FileName = nvdimmFile(host, vm)
		case *types.VirtualDiskLocalPMemBackingInfo:
			backing.FileName, backing.Uuid = fmt.Sprintf("[%s]", pmemStore(host)), diskUUID()
			if knobs.MisplacePmem {
				device.Backing = &types.VirtualDiskFlatVer2BackingInfo{DiskMode: backing.DiskMode, Uuid: backing.Uuid}
			}
		case *types.VirtualDiskFlatVer2BackingInfo:
			backing.Uuid = diskUUID() // the simulator's would come back with the file's name
		}
	}
}

func nvdimmFile(host *simulator.HostSystem, vm *simulator.VirtualMachine) string {
	return fmt.Sprintf("[%s] %s/%s.nvdimm", pmemStore(host), vm.Name, uuid.NewString()[:8])
}

func diskUUID() string { return "6000C29" + uuid.NewString()[7:] }

// Brings what is about to be read in line with the knobs and with the VMs' power and devices.
func (lab *Lab) refresh(ctx *simulator.Context, knobs Knobs) {
	usedMiB := map[types.ManagedObjectReference]int64{}
	held := map[types.ManagedObjectReference][]types.ManagedObjectReference{}
	for _, entity := range ctx.Map.All("VirtualMachine") {
		vm := entity.(*simulator.VirtualMachine)
		ctx.WithLock(vm, func() {
			for _, runtime := range []*types.VirtualMachineRuntimeInfo{&vm.Runtime, &vm.Summary.Runtime} {
				// pyvmomi cannot read an empty enum.
				runtime.FaultToleranceState, runtime.RecordReplayState = "notConfigured", "inactive"
			}
			vm.Guest.IpAddress, vm.Guest.ToolsRunningStatus = "", "guestToolsNotRunning"
			if vm.Runtime.PowerState == types.VirtualMachinePowerStatePoweredOn && knobs.GuestAddress != "" {
				vm.Guest.IpAddress, vm.Guest.ToolsRunningStatus = knobs.GuestAddress, "guestToolsRunning"
			}
			if vm.Runtime.Host != nil {
				usedMiB[*vm.Runtime.Host] += pmemOf(vm)
				held[*vm.Runtime.Host] = append(held[*vm.Runtime.Host], vm.Self)
			}
			if slices.Contains(knobs.Forget, "recent") {
				forgetMoves(ctx, vm)
			}
		})
	}
	for _, host := range lab.hosts() {
		ctx.WithLock(host, func() {
			host.Summary.QuickStats.AvailablePMemCapacity = int32(pmemMiB - usedMiB[host.Self])
			host.Vm = held[host.Self]
			host.Summary.Config.VmotionEnabled = !slices.Contains(knobs.NoVmotion, host.Name)
			host.Runtime.InMaintenanceMode = slices.Contains(knobs.Maintenance, host.Name)
			host.Runtime.ConnectionState = types.HostSystemConnectionStateConnected
			if slices.Contains(knobs.Disconnected, host.Name) {
				host.Runtime.ConnectionState = types.HostSystemConnectionStateNotResponding
			}
		})
	}
	licences := ctx.Map.Get(*lab.model.ServiceContent.LicenseManager).(*simulator.LicenseManager)
	ctx.WithLock(licences, func() {
		licence := simulator.EvalLicense
		if knobs.FreeLicence {
			licence.EditionKey, licence.Name = "esx.hypervisor.cpuPackageCoreLimited", "vSphere 8 Hypervisor"
		}
		licences.Licenses = []types.LicenseManagerLicenseInfo{licence}
	})
}

func pmemOf(vm *simulator.VirtualMachine) (mib int64) {
	for _, device := range vm.Config.Hardware.Device {
		switch device := device.(type) {
		case *types.VirtualNVDIMM:
			mib += device.CapacityInMB
		case *types.VirtualDisk:
			if _, ok := device.Backing.(*types.VirtualDiskLocalPMemBackingInfo); ok {
				mib += device.CapacityInKB >> 10
			}
		}
	}
	return mib
}

// Answers in a VM's place: its tasks fail with the message, and its guest takes no notice of a shutdown.
type stubborn struct {
	vm      types.ManagedObjectReference
	message string
}

func (s *stubborn) Reference() types.ManagedObjectReference { return s.vm }

func (s *stubborn) fail(ctx *simulator.Context) types.ManagedObjectReference {
	task, now := simulator.CreateTask(s, "fail", nil), time.Now()
	task.Self = types.ManagedObjectReference{Type: "Task", Value: "task-" + uuid.NewString()}
	task.Info.Key, task.Info.Task = task.Self.Value, task.Self
	task.Info.State, task.Info.StartTime, task.Info.CompleteTime = types.TaskInfoStateError, &now, &now
	task.Info.Error = systemError(s.message)
	return ctx.Map.Put(task).Reference()
}

func systemError(message string) *types.LocalizedMethodFault {
	fault := &types.SystemError{Reason: message}
	fault.FaultMessage = []types.LocalizableMessage{{Key: "lab.failure", Message: message}}
	return &types.LocalizedMethodFault{Fault: fault, LocalizedMessage: "A general system error occurred."}
}

func (s *stubborn) CloneVMTask(ctx *simulator.Context, _ *types.CloneVM_Task) soap.HasFault {
	return &methods.CloneVM_TaskBody{Res: &types.CloneVM_TaskResponse{Returnval: s.fail(ctx)}}
}

func (s *stubborn) ReconfigVMTask(ctx *simulator.Context, _ *types.ReconfigVM_Task) soap.HasFault {
	return &methods.ReconfigVM_TaskBody{Res: &types.ReconfigVM_TaskResponse{Returnval: s.fail(ctx)}}
}

func (s *stubborn) PowerOnVMTask(ctx *simulator.Context, _ *types.PowerOnVM_Task) soap.HasFault {
	return &methods.PowerOnVM_TaskBody{Res: &types.PowerOnVM_TaskResponse{Returnval: s.fail(ctx)}}
}

func (s *stubborn) PowerOffVMTask(ctx *simulator.Context, _ *types.PowerOffVM_Task) soap.HasFault {
	return &methods.PowerOffVM_TaskBody{Res: &types.PowerOffVM_TaskResponse{Returnval: s.fail(ctx)}}
}

func (s *stubborn) DestroyTask(ctx *simulator.Context, _ *types.Destroy_Task) soap.HasFault {
	return &methods.Destroy_TaskBody{Res: &types.Destroy_TaskResponse{Returnval: s.fail(ctx)}}
}

func (s *stubborn) ShutdownGuest(*types.ShutdownGuest) soap.HasFault {
	return &methods.ShutdownGuestBody{Res: &types.ShutdownGuestResponse{}}
}
