# Prints what an ESXi host has logged about migrations between two times, each line behind its file's name and a tab.
# For BusyBox. Arguments: SINCE_EPOCH FROM_ISO TO_ISO LOG_FOLDER [VM_FOLDER]
set -u
since=$1 from=$2 to=$3 log_folder=$4 vm_folder=${5-}

# NAME, then files. A file that was last written before the migration is not unpacked.
lines() {
    name=$1
    shift
    for file; do
        [ -f "$file" ] && [ "$(stat -L -c %Y "$file")" -ge "$since" ] || continue
        case $file in
        *.gz) gzip -dc "$file" ;;
        *) cat "$file" ;;
        esac | grep -i -E 'migrat|vmotion|stun|snapshotvmx| [SD]: ' |
            awk -v name="${name:-${file##*/}}" -v from="$from" -v to="$to" \
                '{ at = substr($0, 1, 19) } at >= from && at <= to { print name "\t" $0 }'
    done
}

for log in vmkernel vpxa hostd; do
    # /var/log has only links. The rotated files lie beside the real one.
    real=$(readlink -f "$log_folder/$log.log") || continue
    lines "$log.log" "${real%.log}".[0-9]* "$real"
done
[ -z "$vm_folder" ] || lines "" "$vm_folder"/vmware*.log
