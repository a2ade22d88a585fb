# The database libraries that come with HammerDB, answering from `world`.
foreach library {Pgtcl mysqltcl mariatcl Oratcl tdbc::odbc} { package provide $library 1.0 }

proc log_in {password} {
    if {$::world(passwords) ne "any" && $password ni $::world(passwords)} { error "password authentication failed" }
    return handle
}

proc answer {sql} {
    switch -regexp -- $sql {
        {FROM (pg_database|sys\.databases) } { return $::world(has_database) }
        {FROM \S*tables\M} { return $::world(tables) }
        {FROM \S*(procedures|routines|pg_proc) } { return $::world(procedures) }
        {FROM \S*(warehouse|district)$} {
            if {!$::world(tables)} { error "no such table" }
            return [expr {[string match *warehouse $sql] ? $::world(warehouses) : 0}]
        }
    }
    reject "the query $sql"
}

proc pg_connect {flag text} { log_in [lindex [regexp -inline {password=(\S*)} $text] 1] }
proc pg_select {handle sql row body} { uplevel [list set ${row}(n) [answer $sql]]; uplevel $body }
proc pg_disconnect {handle} {}

foreach prefix {mysql maria} {
    proc ${prefix}connect {args} { log_in [dict get $args -password] }
    namespace eval $prefix { proc sel {handle sql flag} { answer $sql } }
    proc ${prefix}close {handle} {}
}

proc oralogon {text} { log_in [lindex [regexp -inline {^\w+/([^@]*)@//[^:]+:\d+/\S+$} $text] 1] }
proc oraopen {handle} { return cursor }
proc orasql {cursor sql} { set ::fetched [answer $sql] }
proc orafetch {cursor flag row} { uplevel [list set $row $::fetched] }
proc oraclose {cursor} {}
proc oralogoff {handle} {}

namespace eval tdbc::odbc {
    proc connection {new text} { log_in [lindex [regexp -inline {;PWD=([^;]*)} $text] 1]; return odbc_handle }
}
proc odbc_handle {method args} {
    if {$method eq "close"} return
    set sql [lindex $args end]
    if {[string match *sys.database_files* $sql]} { return $::world(files) }
    if {[string match *sp_readerrorlog* $sql]} { return {} }
    return [list [list n [answer $sql]]]
}
