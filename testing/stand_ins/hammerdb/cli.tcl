# Like the real one, it starts only from its own folder, and its exit status is 0 when it cannot start a script.
puts "HammerDB CLI v5.0"
if {$argc != 2 || [lindex $argv 0] ne "auto" || [file extension [lindex $argv 1]] ne ".tcl"} {
    puts "Usage: hammerdbcli auto script.tcl"
    exit 0
}
source world.tcl
if {$world(fails) eq "start"} { exit 0 }

proc reject {what} {
    puts stderr "The stand-in for HammerDB rejects $what."
    exit 64
}

proc append_to {path line} {
    set channel [open $path a]
    puts $channel $line
    close $channel
}

foreach part {settings drivers users} { source [file join [file dirname [info script]] $part.tcl] }
source [lindex $argv 1]
