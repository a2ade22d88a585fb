from workers.faults import api_faults, network_faults, service_faults, target_faults, vsphere_faults, worker_faults

FAULTS = {
    fault.name: fault
    for fault in (
        *worker_faults.FAULTS,
        *api_faults.FAULTS,
        *service_faults.FAULTS,
        *network_faults.FAULTS,
        *target_faults.FAULTS,
        *vsphere_faults.FAULTS,
    )
}
