# mysqltcl and mariatcl differ only in the prefix of their commands.
proc number {sql} {
    variable prefix
    variable login
    package require ${prefix}tcl
    dict with login {
        set handle [${prefix}connect -host $host -port $port -user $user -password [secret password]]
    }
    set found [lindex [::${prefix}::sel $handle $sql -flatlist] 0]
    ${prefix}close $handle
    return $found
}

# The tables are counted in information_schema, which is always there.
proc has_database {} { return 1 }
