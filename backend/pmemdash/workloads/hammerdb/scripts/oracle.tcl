proc number {sql} {
    variable login
    package require Oratcl
    dict with login { set handle [oralogon $admin/[secret admin-password]@$instance] }
    set cursor [oraopen $handle]
    orasql $cursor $sql
    orafetch $cursor -datavariable row
    oraclose $cursor
    oralogoff $handle
    return [lindex $row 0]
}

# The schema is a user, and one that does not exist has no tables.
proc has_database {} { return 1 }
