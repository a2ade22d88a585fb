variable folder $::env(PMEMDASH_FOLDER)
variable private $::env(TMP)

proc read_file {path} {
    if {![file exists $path]} { return "" }
    set channel [open $path r]
    set text [read $channel]
    close $channel
    return $text
}

proc write_file {path text} {
    set channel [open $path w]
    fconfigure $channel -encoding utf-8
    puts -nonewline $channel $text
    close $channel
}

proc secret {name} {
    variable folder
    return [read_file [file join $folder .pmemdash $name]]
}

proc fail {message} {
    keep_logs
    puts stderr $message
    exit 1
}

# The log, the counter and the time profile, one after the other, as they are at the first call.
proc keep_logs {} {
    variable folder
    variable private
    variable log_name
    set kept [file join $folder $log_name]
    if {[file exists $kept]} return
    set text ""
    foreach name {hammerdb.log hdbtcount.log hdbxtprofile.log} { append text [read_file [file join $private $name]] }
    if {$text ne ""} { write_file $kept $text }
}

# HammerDB looks up each of its callers by name, and fails on one in a namespace.
proc hammerdb {args} { uplevel #0 $args }

# diset only prints a remark about a key that it does not know, and it prints passwords.
proc configure {} {
    variable prefix
    variable dictionary
    variable settings
    variable passwords
    hammerdb dbset db $prefix
    hammerdb dbset bm TPC-C
    upvar #0 $dictionary config
    foreach {group key value} [concat $settings $passwords] {
        if {![dict exists $config $group $key]} {
            error "This HammerDB has no setting $key. Install HammerDB 4.10 or later."
        }
    }
    foreach {group key value} $settings { hammerdb diset $group $key $value }
    foreach {group key name} $passwords { dict set config $group $key [secret $name] }
    hammerdb vuset logtotemp 1
    hammerdb vuset unique 0
    hammerdb vuset nobuff 1
    hammerdb vuset timestamps 1
}

proc users_that {status} {
    if {![info exists ::vustatus]} { return {} }
    return [dict keys [dict filter $::vustatus value $status]]
}

proc require_no_failure {} {
    if {[llength [set failed [users_that "FINISH FAILED"]]]} {
        fail "HammerDB's virtual user [lindex $failed 0] failed. The cause is in its output."
    }
}

# HammerDB waits in the event loop, and would go on waiting for the other users after one has failed.
proc keep_calling {command} {
    if {[catch $command message]} { fail $message }
    after 200 [namespace code [list keep_calling $command]]
}

proc main {steps} {
    variable private
    fconfigure stdout -buffering line
    foreach step $steps {
        if {[catch $step message]} { fail $message }
    }
    keep_logs
    write_file [file join $private succeeded] ""
    exit 0
}
