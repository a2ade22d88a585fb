// The hosts, datastores and VMs that the simulator starts with.

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vmware/govmomi/find"
	"github.com/vmware/govmomi/object"
	"github.com/vmware/govmomi/simulator"
	"github.com/vmware/govmomi/simulator/esx"
	"github.com/vmware/govmomi/vim25"
	"github.com/vmware/govmomi/vim25/types"
)

const (
	gib     = int64(1) << 30
	pmemMiB = 256 << 10
)

func (lab *Lab) hosts() (hosts []*simulator.HostSystem) {
	for _, entity := range lab.model.Map().All("HostSystem") {
		hosts = append(hosts, entity.(*simulator.HostSystem))
	}
	slices.SortFunc(hosts, func(a, b *simulator.HostSystem) int { return strings.Compare(a.Name, b.Name) })
	return hosts
}

func (lab *Lab) furnish(folder string) {
	ctx := context.Background()
	client := must(vim25.NewClient(ctx, lab.model.Service))
	hosts := lab.hosts()

	for i, host := range hosts {
		host.Name = fmt.Sprintf("esx-%d", i+1)
		host.Summary.Config.Name = host.Name
		givePmem(host)
		system := must(object.NewHostSystem(client, host.Self).ConfigManager().DatastoreSystem(ctx))
		for _, store := range [][2]string{{"shared", "VMFS"}, {"local-" + host.Name, "VMFS"}, {pmemStore(host), "PMEM"}} {
			path := filepath.Join(folder, "datastores", store[0])
			check(os.MkdirAll(path, 0o700))
			must(system.CreateLocalDatastore(ctx, store[0], path))
			made := lab.model.Map().FindByName(store[0], host.Datastore).(*simulator.Datastore)
			made.Summary.Type, made.Summary.Capacity = store[1], 1024*gib
			made.Summary.MultipleHostAccess = types.NewBool(len(made.Host) > 1)
			if store[1] == "PMEM" {
				made.Summary.Capacity = pmemMiB << 20
			}
			made.Summary.FreeSpace = made.Summary.Capacity
		}
	}

	host := object.NewHostSystem(client, hosts[0].Self)
	folders := must(must(find.NewFinder(client).DefaultDatacenter(ctx)).Folders(ctx))
	create := func(name, version string) *object.VirtualMachine {
		task := must(folders.VmFolder.CreateVM(ctx, machine(name, version), must(host.ResourcePool(ctx)), host))
		return object.NewVirtualMachine(client, must(task.WaitForResult(ctx)).Result.(types.ManagedObjectReference))
	}
	check(must(create("db-1", "vmx-19").PowerOn(ctx)).Wait(ctx))
	create("spare", "vmx-19")
	create("old", "vmx-11")
	if client.IsVC() {
		check(create("linux-template", "vmx-19").MarkAsTemplate(ctx))
	}
}

func pmemStore(host *simulator.HostSystem) string { return "pmem-" + host.Name }

// App Direct, as vSphere 7.0 U3 and later report it.
func givePmem(host *simulator.HostSystem) {
	hardware, capability := *host.Hardware, types.HostCapability{}
	if host.Capability != nil {
		capability = *host.Capability
	}
	hardware.MemorySize = 64 * gib
	hardware.PersistentMemoryInfo = &types.HostPersistentMemoryInfo{CapacityInMB: pmemMiB, VolumeUUID: "pmem:" + host.Name}
	hardware.MemoryTieringType = "noTiering"
	hardware.MemoryTierInfo = []types.HostMemoryTierInfo{
		{Name: "DRAM", Type: "DRAM", Flags: []string{"memoryTier"}, Size: hardware.MemorySize},
		{Name: "PMem", Type: "PMem", Flags: []string{"persistentTier"}, Size: pmemMiB << 20},
	}
	hardware.CpuInfo.NumCpuPackages, hardware.CpuInfo.NumCpuCores, hardware.CpuInfo.NumCpuThreads = 2, 4, 8
	hardware.NumaInfo = &types.HostNumaInfo{Type: "NUMA", NumNodes: 2, NumaNode: []types.HostNumaNode{
		{TypeId: 0, CpuID: []int16{3, 2, 1, 0}, MemorySize: 32 * gib, MemoryRangeLength: 32 * gib},
		{TypeId: 1, CpuID: []int16{7, 6, 5, 4}, MemorySize: 32 * gib, MemoryRangeLength: 32 * gib},
	}}
	capability.PMemSupported = types.NewBool(true)
	host.Hardware, host.Capability = &hardware, &capability
}

func machine(name, version string) types.VirtualMachineConfigSpec {
	var devices object.VirtualDeviceList
	scsi := must(devices.CreateSCSIController("pvscsi"))
	disk := devices.CreateDisk(scsi.(types.BaseVirtualController), types.ManagedObjectReference{}, "")
	disk.CapacityInKB = 10 * gib >> 10
	card := esx.EthernetCard
	devices = append(devices, scsi, disk, &card)
	return types.VirtualMachineConfigSpec{
		Name: name, Version: version, GuestId: "debian11_64Guest", NumCPUs: 2, MemoryMB: 2048,
		Files:        &types.VirtualMachineFileInfo{VmPathName: "[shared]"},
		DeviceChange: must(devices.ConfigSpec(types.VirtualDeviceConfigSpecOperationAdd)),
	}
}
