# The keys of HammerDB 5.0 that bear on a timed TPROC-C run: name, dictionary, name in results, connection, tpcc.
set shared {count_ware num_vu total_iterations raiseerror keyandthink rampup duration allwarehouse}
proc prefixed {prefix names} { lmap name $names { string cat $prefix _ $name } }
set systems [dict create \
    ora [list Oracle oracle Oracle {system_user system_password instance rac} \
        [concat $shared {tpcc_user tpcc_pass tpcc_def_tab tpcc_ol_tab tpcc_def_temp partition ora_driver ora_timeprofile}]] \
    mssqls [list MSSQLServer mssqlserver {SQL Server} \
        [prefixed mssqls {server linux_server tcp port authentication linux_authent odbc_driver linux_odbc uid pass}] \
        [prefixed mssqls [concat $shared {dbase use_bcp checkpoint driver timeprofile}]]] \
    pg [list PostgreSQL postgresql PostgreSQL {pg_host pg_port pg_sslmode} \
        [prefixed pg [concat $shared {superuser superuserpass defaultdbase user pass dbase partition driver timeprofile}]]]]
foreach {prefix name} {mysql MySQL maria MariaDB} {
    dict set systems $prefix [list $name [string tolower $name] $name [prefixed $prefix {host port socket}] \
        [prefixed $prefix [concat $shared {user pass dbase storage_engine partition driver timeprofile}]]]
}
dict for {prefix system} $systems {
    foreach group {connection tpcc} keys [lrange $system 3 4] {
        foreach key $keys {
            if {$key ne $world(lacks)} { dict set config[lindex $system 1] $group $key unset }
        }
    }
}
array set options {vu 1 delay 500 logtotemp 0 unique 0 nobuff 0 timestamps 0}
array set counter {refreshrate 10 logtotemp 0 unique 0 timestamps 0}

proc dbset {what value} {
    if {$what eq "db" && [dict exists $::systems $value]} {
        set ::db $value
        lassign [dict get $::systems $value] ::rdbms ::saved_as ::result_name
    } elseif {$what ne "bm" || $value ne "TPC-C"} {
        reject "dbset $what $value"
    }
}

proc diset {group key value} {
    upvar #0 config$::saved_as config
    if {![dict exists $config $group $key]} { reject "diset $group $key" }
    if {[info exists ::loaded]} { reject "diset after loadscript" }
    puts "Changed $group:$key from [dict get $config $group $key] to $value for $::rdbms"
    dict set config $group $key $value
}

proc vuset {key value} {
    if {![info exists ::options($key)] || ![string is digit -strict $value]} { reject "vuset $key $value" }
    if {$key in {vu delay} && $value < 1} { reject "vuset $key $value" }
    if {[info exists ::vustatus]} { reject "vuset while virtual users exist" }
    set ::options($key) $value
}

proc tcset {key value} {
    if {![info exists ::counter($key)] || ![string is digit -strict $value]} { reject "tcset $key $value" }
    if {[info exists ::counting]} { reject "tcset after tcstart" }
    set ::counter($key) $value
}

proc setting {name} {
    set tpcc [dict get [set ::config$::saved_as] tpcc]
    return [dict get $tpcc [expr {[dict exists $tpcc $name] ? $name : "${::db}_$name"}]]
}

# As HammerDB does with each job, it saves the settings in TMP, passwords included.
proc start_job {call} {
    set config [set ::config$::saved_as]
    append_to [file join $::env(TMP) hammer.DB] $config
    dict for {key value} [dict merge {*}[dict values $config]] {
        if {[string match *pass* $key]} { log_in $value }
    }
    append_to calls $call
}
