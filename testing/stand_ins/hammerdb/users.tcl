# The virtual users of a build and of a timed test, and the three logs.
set now [clock seconds]
set aborted 0
set rule [string repeat +- 22]
namespace eval tsv { proc set {application abort value} { ::set ::aborted $value } }

proc stamp {} { clock format $::now }
proc log {name text} { append_to [file join $::env(TMP) $name] $text }

proc say {user text} {
    puts "Vuser $user:$text"
    if {$::options(logtotemp) && $::options(timestamps)} { log hammerdb.log "Timestamp $user @ [stamp]" }
    if {$::options(logtotemp)} { log hammerdb.log "Vuser $user:$text" }
}

proc create_users {count} {
    if {[info level] > 2} { reject "creating virtual users from within a procedure" }
    if {[info exists ::vustatus]} { reject "creating virtual users while some exist" }
    if {$::options(logtotemp)} { log hammerdb.log "Hammerdb Log @ [stamp]\n$::rule" }
    for {set user 1} {$user <= $count} {incr user} { dict set ::vustatus $user "WAIT IDLE" }
}

proc finish {user how} {
    puts "Vuser $user:FINISHED $how"
    dict set ::vustatus $user "FINISH $how"
}

proc pause {ms} {
    after $ms {set ::ticked 1}
    vwait ::ticked
}

# The monitor goes on waiting for a user that has failed.
proc fail_and_hang {} {
    set last [dict size $::vustatus]
    puts "Error in Virtual User $last: the server closed the connection"
    finish $last FAILED
    pause 60000
}

proc buildschema {} {
    if {$::world(tables)} { reject "a build over existing tables" }
    if {[setting num_vu] > [setting count_ware]} { reject "more users that build than warehouses" }
    start_job "build [setting count_ware]"
    create_users [expr {[setting num_vu] + ([setting num_vu] > 1)}]
    if {$::world(fails) eq "build"} fail_and_hang
    say 1 "TPCC SCHEMA COMPLETE"
    foreach user [dict keys $::vustatus] { finish $user SUCCESS }
    set built [list has_database 1 tables 9 procedures 1 warehouses [setting count_ware]]
    array set ::world $built
    append_to world.tcl [list array set world $built]
}

proc loadscript {} {
    if {[setting driver] ne "timed"} { reject "a driver that is not timed" }
    set ::loaded 1
}

proc vucreate {} {
    if {![info exists ::loaded]} { reject "vucreate before loadscript" }
    create_users [expr {$::options(vu) + 1}]
}

proc tcstart {} {
    set ::counting 1
    if {$::counter(logtotemp)} { log hdbtcount.log "Hammerdb Transaction Counter Log @ [stamp]\n$::rule" }
    count 0
}

proc count {tpm} {
    if {![info exists ::counting]} return
    puts "$tpm $::rdbms tpm"
    set when [expr {$::counter(timestamps) ? " @ [stamp]" : ""}]
    if {$::counter(logtotemp)} { log hdbtcount.log "$tpm $::rdbms tpm$when" }
}

proc work {minutes tpm} {
    for {set tick 0} {$tick < $minutes * $::world(ticks) && !$::aborted} {incr tick} {
        pause $::world(tick_ms)
        incr ::now
        count $tpm
    }
}

proc vurun {} {
    if {![info exists ::loaded] || ![info exists ::vustatus]} { reject "vurun before vucreate" }
    if {!$::world(procedures)} { reject "a test with no schema" }
    if {[setting total_iterations] < 10**9} { reject "users that would stop during a long test" }
    start_job "run $::options(vu) users, [setting rampup]+[setting duration] minutes"
    foreach user [dict keys $::vustatus] {
        puts "Vuser $user:RUNNING"
        dict set ::vustatus $user RUNNING
    }
    say 1 "Beginning rampup time of [setting rampup] minutes"
    work [setting rampup] $::world(ramp_tpm)
    if {$::world(fails) eq "run"} fail_and_hang
    say 1 "Rampup complete, Taking start Transaction Count."
    say 1 "Timing test period of [setting duration] in minutes"
    work [setting duration] $::world(tpm)
    if {!$::aborted} report
    foreach user [dict keys $::vustatus] { finish $user [expr {$::aborted && $user == 1 ? "FAILED" : "SUCCESS"}] }
    puts "ALL VIRTUAL USERS COMPLETE"
    set ::complete 1
}

proc report {} {
    say 1 "Test complete, Taking end Transaction Count."
    say 1 "$::options(vu) Active Virtual Users configured"
    say 1 "TEST RESULT : System achieved $::world(nopm) NOPM from $::world(tpm) $::result_name TPM"
    if {![setting timeprofile]} return
    log hdbxtprofile.log [join [list "$::rdbms Hammerdb Time Profile Report @ [stamp]" $::rule \
        ">>>>> SUMMARY OF $::options(vu) ACTIVE VIRTUAL USERS : MEDIAN ELAPSED TIME : 120000ms" \
        ">>>>> PROC: NEWORD" \
        "CALLS: 108000\tMIN: 0.500ms\tAVG: 2.000ms\tMAX: 30.000ms\tTOTAL: 216000.000ms" \
        "P99: 6.000ms\tP95: 4.000ms\tP50: 1.800ms\tSD: 900.000\tRATIO: 45.000%" $::rule] \n]
}

proc vucomplete {} { info exists ::complete }
proc tcstop {} { unset ::counting }
proc vudestroy {} {
    unset ::vustatus
    puts "vudestroy success"
}
