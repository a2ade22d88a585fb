proc rows {sql} {
    variable login
    package require tdbc::odbc
    dict with login {
        set server "DRIVER=$driver;SERVER=tcp:$host,$port;ENCRYPT=yes;TRUSTSERVERCERTIFICATE=yes"
        set handle [tdbc::odbc::connection new "$server;UID=$admin;PWD=[secret admin-password]"]
    }
    try { return [$handle allrows -as dicts -- $sql] } finally { $handle close }
}

proc number {sql} { return [dict get [lindex [rows $sql] 0] n] }

proc has_database {} {
    variable login
    return [number "SELECT COUNT(*) AS n FROM sys.databases WHERE name = '[dict get $login database]'"]
}
