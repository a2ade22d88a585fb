# Looks at a target. It only gathers; the worker judges.
$storage = 'root/Microsoft/Windows/Storage'

# The stored values: the Storage module would show its numbers as words.
function ConvertTo-Row($instance, $names) {
    $row = @{}
    foreach ($name in $names) { $row[$name] = $instance.CimInstanceProperties[$name].Value }
    $row
}

function Get-Rows($class, $names, $namespace = 'root/cimv2') {
    foreach ($instance in Get-CimInstance -Namespace $namespace -ClassName $class) { ConvertTo-Row $instance $names }
}

function Get-BootTime { [DateTimeOffset]::new((Get-Rows Win32_OperatingSystem LastBootUpTime).LastBootUpTime).ToUnixTimeSeconds() }

function Read-Clock { [DateTimeOffset]::UtcNow.ToUnixTimeMilliseconds() }

# Nothing if it is missing or fails.
function Read-Output($name, $arguments, $path = $null) {
    try { $ran = Invoke-Program $(if ($path) { $path } else { Find-Program $name }) $arguments } catch { return $null }
    if ($ran.status -eq 0) { $ran.text } else { $null }
}

# The last of the folders that the globs match. Numbers are padded, so that 15 comes after 9.6.
function Find-Elsewhere($tool) {
    $found = foreach ($glob in $tool.globs) {
        $folders = @(Resolve-Path -Path $glob -ErrorAction Ignore | ForEach-Object { $_.ProviderPath })
        foreach ($folder in $folders | Sort-Object { [regex]::Replace($_, '\d+', { $args[0].Value.PadLeft(12, '0') }) }) {
            $path = [IO.Path]::Combine($folder, "$($tool.name).exe")
            if ([IO.File]::Exists($path)) { $path }
        }
    }
    $found | Select-Object -Last 1
}

function Read-Target($request) {
    $tools, $paths = @{}, @{}
    foreach ($tool in $request.tools) {
        $onPath = Find-Program $tool.name
        $path = if ($onPath) { $onPath } else { Find-Elsewhere $tool }
        if (-not $path) { continue }
        $version = if ($tool.flag) { Read-Output $tool.name $tool.flag $path } else { "$([Diagnostics.FileVersionInfo]::GetVersionInfo($path).ProductVersion)" }
        if ($null -eq $version) { continue }
        $tools[$tool.name] = $version
        if (-not $onPath) { $paths[$tool.name] = "$path" }
    }
    @{
        system = Get-Rows Win32_OperatingSystem CSName, Caption, Version
        computer = Get-Rows Win32_ComputerSystem Manufacturer, Model, NumberOfLogicalProcessors, TotalPhysicalMemory
        processors = @(Get-Rows Win32_Processor Name, Architecture)
        bios = @(Get-Rows Win32_BIOS SMBIOSBIOSVersion)[0]
        booted = Get-BootTime
        power_plan = Read-Output 'powercfg' '/getactivescheme'
        user = [Environment]::UserName
        work_dir = [IO.Path]::Combine($env:LOCALAPPDATA, 'pmemdash')
        tools = $tools
        tool_paths = $paths
        fio_engines = $(if ($tools.ContainsKey('fio')) { Read-Output 'fio' '--enghelp' } else { $null })
    }
}

function Read-Disk($number) {
    $names = 'Number', 'FriendlyName', 'UniqueId', 'SerialNumber', 'Size', 'BusType', 'PartitionStyle', 'NumberOfPartitions',
        'IsBoot', 'IsSystem', 'BootFromDisk', 'IsClustered', 'IsOffline', 'IsReadOnly'
    $instances = @()
    try { $instances = @(Get-Rows Win32_PerfRawData_PerfDisk_PhysicalDisk Name | ForEach-Object { [string]$_.Name }) }
    catch { } # the disk counters can be turned off
    @{
        disk = @(Get-Rows MSFT_Disk $names $storage | Where-Object { $_.Number -eq $number })[0]
        physical = @(Get-Rows MSFT_PhysicalDisk DeviceId, MediaType, CannotPoolReason $storage | Where-Object { $_.DeviceId -eq "$number" })[0]
        instances = $instances
    }
}

function Read-Directory($request) {
    $path, $user = [IO.Path]::GetFullPath($request.path), [Environment]::UserName
    if ([IO.File]::Exists($path)) { return @{ problem = "$($request.path) is not a directory" } }
    if (-not [IO.Directory]::Exists($path)) { return @{ problem = "$($request.path) does not exist, or $user may not look there" } }
    $scratch = [IO.Path]::Combine($path, "pmemdash-probe.$([Guid]::NewGuid())")
    try { [IO.File]::Create($scratch, 1, [IO.FileOptions]::DeleteOnClose).Dispose() }
    catch { return @{ problem = "$user cannot write in $($request.path) ($($_.Exception.GetBaseException().Message))" } }

    # A RAM disk may have a drive letter and no volume.
    $found = @(Get-Volume -FilePath $path -ErrorAction Ignore)[0]
    if (-not $found) {
        $drive = [IO.DriveInfo]::new($path)
        return @{ filesystem = $drive.DriveFormat; free_bytes = $drive.AvailableFreeSpace; flags = ''; disk = $null }
    }
    $volume = ConvertTo-Row $found Path, DriveLetter, FileSystem, SizeRemaining
    $partition = @(Get-Rows MSFT_Partition DiskNumber, AccessPaths $storage | Where-Object { $_.AccessPaths -contains $volume.Path })[0]
    $root = if ("$($volume.DriveLetter)" -match '^[A-Z]$') { "$($volume.DriveLetter):" } else { $volume.Path }
    @{
        filesystem = $volume.FileSystem
        free_bytes = $volume.SizeRemaining
        flags = "$(Read-Output 'fsutil' "fsinfo volumeinfo $root")"
        disk = $(if ($partition) { Read-Disk $partition.DiskNumber } else { $null })
    }
}

function Read-Device($request) {
    $seen = Read-Disk $request.number
    if (-not $seen.disk) { return $seen }
    $path, $size = "\\.\PhysicalDrive$([int]$request.number)", [long]$seen.disk.Size
    $count = [Math]::Min([long]$request.end_bytes, $size)
    try {
        $seen.head = Read-Piece $path 0 $count
        $seen.tail = Read-Piece $path ($size - $count) $count
    } catch { $seen.unreadable = $_.Exception.GetBaseException().Message }
    $seen
}

function Read-CounterNames {
    $tables = 'HKLM:\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Perflib'
    @{
        english = (Get-ItemProperty -LiteralPath "$tables\009" -Name Counter -ErrorAction Ignore).Counter -join "`n"
        local = (Get-ItemProperty -LiteralPath "$tables\CurrentLanguage" -Name Counter -ErrorAction Ignore).Counter -join "`n"
        code_page = "$((Get-ItemProperty -LiteralPath 'HKLM:\SYSTEM\CurrentControlSet\Control\Nls\CodePage' -Name OEMCP).OEMCP)"
        bias_minutes = $([TimeZoneInfo]::ClearCachedData(); -[int][DateTimeOffset]::Now.Offset.TotalMinutes)
    }
}

# An object lists nothing while its service is stopped.
function Read-Counters($request) {
    $typeperf = Get-SystemTool 'typeperf'
    @{ parts = @(foreach ($name in $request.objects) { [Convert]::ToBase64String((Invoke-Program $typeperf "-q `"$name`"").bytes) }) }
}
