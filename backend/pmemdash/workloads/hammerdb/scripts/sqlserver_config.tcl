proc as_folder {path} {
    set path [string trimright [string map {\\ /} $path] /]/
    return [expr {[regexp {^[A-Za-z]:} $path] ? [string tolower $path] : $path}]
}

# The storage of the innermost volume that holds the file.
proc storage_of {path} {
    variable volumes
    set found unknown
    set longest 0
    foreach {folder storage} $volumes {
        set folder [as_folder $folder]
        if {[string first $folder [as_folder $path]] == 0 && [string length $folder] > $longest} {
            set found $storage
            set longest [string length $folder]
        }
    }
    return $found
}

proc role_of {file} {
    if {[dict get $file type_desc] ne "LOG"} { return data }
    if {[dict exists $file is_persistent_log_buffer]} {
        return [expr {[dict get $file is_persistent_log_buffer] ? "buffer" : "log"}]
    }
    # Where the catalogue does not say, the documented extension and the fixed size of 20 MB do.
    set is_buffer [expr {[string match -nocase *.pldf [dict get $file physical_name]] && [dict get $file size] == 2560}]
    return [expr {$is_buffer ? "buffer" : "log"}]
}

proc config_of {placed} {
    variable configs
    foreach {name data log buffer} $configs {
        set fits [expr {$buffer == [dict exists $placed buffer]}]
        foreach role {data log} allowed [list $data $log] {
            foreach storage [dict get $placed $role] {
                if {$storage ni $allowed} { set fits 0 }
            }
        }
        if {$fits} { return $name }
    }
    return other
}

proc check_config {} {
    variable folder
    variable login
    variable expected
    variable answer_name
    variable roles
    variable alone
    set database [dict get $login database]
    if {![has_database]} { error "SQL Server has no database $database. Create it with its files where they belong." }
    set lines [list "SQL Server configuration of $database"]
    if {$alone} { lappend lines "Benchmark: none" }
    set placed {data {} log {}}
    foreach file [rows "SELECT * FROM $database.sys.database_files WHERE state_desc = 'ONLINE'"] {
        set role [role_of $file]
        set path [dict get $file physical_name]
        set storage [storage_of $path]
        dict lappend placed $role $storage
        lappend lines "File: $role, $storage, [expr {[dict get $file size] / 128}] MB, $path"
        if {[dict exists $roles $role] && [dict get $roles $role] ne $storage} { lappend lines "Misplaced: $path" }
    }
    # Only evidence: Microsoft documents no wording, and the log starts afresh at each restart.
    if {[catch {rows "EXEC sys.sp_readerrorlog 0, 1, N'log buffer'"} entries]} {
        lappend lines "Error log not read: [join [split $entries \n]]"
    } else {
        foreach entry $entries { lappend lines "Error log: [join [split [dict get $entry Text] \r\n]]" }
    }
    set found [config_of $placed]
    if {$expected ne ""} { lappend lines "Labelled: $expected" }
    lappend lines "In force: $found"
    write_file [file join $folder $answer_name] [join $lines \n]\n
    puts [join $lines \n]
    if {$expected ni [list "" $found]} {
        error "The run is labelled config=$expected, but the configuration in force is $found. See $answer_name; move the files, or correct the label."
    }
}
