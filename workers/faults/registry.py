from workers.faults import api_faults, service_faults, worker_faults

FAULTS = {
    fault.name: fault
    for fault in (
        *worker_faults.FAULTS,
        *api_faults.FAULTS,
        *service_faults.FAULTS,
    )
}
