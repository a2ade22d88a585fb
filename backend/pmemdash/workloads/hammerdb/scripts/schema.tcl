# HammerDB makes the procedures after the rows and the indexes, so they are the sign of a finished build.
proc require_whole_schema {} {
    variable schema
    variable warehouses
    variable queries
    if {![number [dict get $queries procedures]]} {
        error "$schema has tables, but no finished TPROC-C schema. Empty it yourself, or register another database."
    }
    set found [number [dict get $queries warehouses]]
    if {$found != $warehouses} {
        error "The schema in $schema has $found warehouses, not $warehouses. Set warehouses to $found, or use another database."
    }
    puts "The schema has $found warehouses, and [number [dict get $queries orders]] orders from earlier runs."
}

proc provide_schema {} {
    variable schema
    variable may_build
    variable queries
    if {![has_database] || ![number [dict get $queries tables]]} {
        if {!$may_build} { error "$schema has no TPROC-C schema. Set build to if-absent." }
        keep_calling require_no_failure
        # After an error of its own, buildschema waits for users that it never created.
        set unstarted [after 60000 [namespace code {
            if {![llength [users_that *]]} { fail "HammerDB did not start the build. The cause is in its output." }
        }]]
        hammerdb buildschema
        after cancel $unstarted
        require_no_failure
        if {![llength [users_that "FINISH SUCCESS"]]} { error "HammerDB did not start the build." }
        hammerdb vudestroy
    }
    require_whole_schema
}
