proc ask {user password database sql} {
    variable login
    package require Pgtcl
    set server "host=[dict get $login host] port=[dict get $login port]"
    set handle [pg_connect -conninfo "$server user=$user password=$password dbname=$database"]
    pg_select $handle $sql row { set found $row(n) }
    pg_disconnect $handle
    return $found
}

# As the administrator, since the user may not exist before the build.
proc number {sql} {
    variable login
    dict with login { return [ask $admin [secret admin-password] $database $sql] }
}

proc has_database {} {
    variable login
    dict with login {
        return [ask $admin [secret admin-password] postgres "SELECT COUNT(*) AS n FROM pg_database WHERE datname = '$database'"]
    }
}
