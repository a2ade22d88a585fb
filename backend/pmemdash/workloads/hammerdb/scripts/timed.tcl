variable measuring 0
variable samples 0
variable ended 0

# The counter's own lines do not tell the ramp-up from the test.
proc report_rates {} {
    variable private
    variable measuring
    variable samples
    if {!$measuring && ![string match "*Rampup complete*" [read_file [file join $private hammerdb.log]]]} return
    set lines [regexp -all -inline -line {^\d+(?= .* tpm)} [read_file [file join $private hdbtcount.log]]]
    if {$measuring} {
        foreach tpm [lrange $lines $samples end] { puts [format "Transactions a second: %.2f" [expr {$tpm / 60.0}]] }
    }
    set measuring 1
    set samples [llength $lines]
}

# HammerDB cannot end a test early and still report it. So the logs are kept first, and then it is aborted.
proc watch {} {
    variable folder
    variable end_file
    variable ended
    if {$ended} return
    require_no_failure
    if {$end_file eq ""} return
    report_rates
    if {[file exists [file join $folder $end_file]]} {
        set ended 1
        keep_logs
        tsv::set application abort 1
    }
}

proc timed_run {} {
    variable private
    variable users
    variable user_delay_ms
    variable ended
    hammerdb loadscript
    hammerdb vuset vu $users
    hammerdb vuset delay $user_delay_ms
    hammerdb vucreate
    if {[llength [users_that *]] != $users + 1} { error "HammerDB did not create $users users and their monitor." }
    hammerdb tcset refreshrate 1
    hammerdb tcset logtotemp 1
    hammerdb tcset unique 0
    hammerdb tcset timestamps 1
    hammerdb tcstart
    keep_calling watch
    hammerdb vurun
    if {![llength [users_that RUNNING]] && ![vucomplete]} { error "HammerDB did not start the test." }
    # vurun gives up a minute after the test is due, and a snapshot or the time profile can take longer.
    while {![vucomplete] && !$ended} {
        after 200 {set ::pmemdash::waited 1}
        vwait ::pmemdash::waited
    }
    if {!$ended} {
        require_no_failure
        if {![regexp {TEST RESULT} [read_file [file join $private hammerdb.log]]]} { error "HammerDB gave no result." }
    }
    hammerdb tcstop
    hammerdb vudestroy
}
