# A run's detached commands. Each request can be repeated without harm.
function Write-RunFile($folder, $name, [byte[]]$bytes) {
    $path = [IO.Path]::GetFullPath([IO.Path]::Combine($folder, $name))
    $null = [IO.Directory]::CreateDirectory([IO.Path]::GetDirectoryName($path))
    # The same bytes are left alone: an earlier start may be reading them.
    if ([IO.File]::Exists($path)) {
        if ((Read-Piece $path 0 ($bytes.Length + 1)) -ceq [Convert]::ToBase64String($bytes)) { return }
        [IO.File]::Delete($path)
    }
    Write-Once $path $bytes
}

function New-EmptyRunFile($request) {
    [IO.File]::WriteAllText([IO.Path]::Combine((Get-Place $request).folder, $request.name), '')
}

# WMI starts it in another environment, so the program is looked for here, where it was probed.
function Resolve-Program($program) {
    $resolved = @{ path = [string](Find-Program $program.name) }
    foreach ($property in $program.PSObject.Properties) { $resolved[$property.Name] = $property.Value }
    $resolved.env = @(foreach ($variable in $program.env) { @{ name = $variable.name; value = $variable.value } })
    $resolved
}

function Start-Command($request) {
    $place, $marker = (Get-Place $request), (Get-Marker $request $request.name)
    if (-not (Test-Note $marker 'claim')) {
        if (-not [IO.Directory]::Exists($place.folder)) { throw "$($place.folder) is gone" }
        foreach ($file in $request.files) { Write-RunFile $place.folder $file.name ([Convert]::FromBase64String($file.bytes)) }
        $plan = @{
            work = $place.work; folder = $place.folder; marker = $marker; booted = Get-BootTime
            search_path = $env:PATH; deadline_s = $request.deadline_s; repeats = $request.repeats
            programs = @(foreach ($program in $request.programs) { Resolve-Program $program })
            collectors = @(foreach ($collector in $request.collectors) { Resolve-Program $collector })
        }
        $beside = [IO.Path]::Combine($place.folder, '.pmemdash', $request.name)
        Write-Note $beside 'plan.json' (ConvertTo-Json $plan -Depth 8)
        Start-Detached $request.options $beside
    }
    if (-not (Wait-Until 45 { (Test-Note $marker 'process') -or (Test-Note $marker 'exit') })) {
        throw "the command did not start; is $($place.work) full?"
    }
    # What these collectors record starts elsewhere, as soon as this returns.
    if (-not $request.programs) { $null = Wait-Until 20 { (Test-Note $marker 'started') -or (Test-Note $marker 'exit') } }
}

# sshd ends all that a session started, so WMI starts it, outside any job object.
function Start-Detached($options, $directory) {
    $breakAway = [uint32]16777216
    $startup = New-CimInstance -ClassName Win32_ProcessStartup -ClientOnly -Property @{ CreateFlags = $breakAway }
    $powershell = [Diagnostics.Process]::GetCurrentProcess().MainModule.FileName
    $created = Invoke-CimMethod -ClassName Win32_Process -MethodName Create -Arguments @{
        CommandLine = "`"$powershell`" $options"; CurrentDirectory = [string]$directory; ProcessStartupInformation = $startup
    }
    if ($created.ReturnValue -ne 0) { throw "Win32_Process.Create returned $($created.ReturnValue)" }
}

function Get-State($marker) {
    if (-not (Test-Note $marker 'claim')) { return 'absent' }
    $null = Wait-Until 2 { (Test-Note $marker 'process') -or (Test-Note $marker 'exit') } # it is just starting
    # Life is asked first: a command that ends in between has written its exit file by then.
    $alive = Test-Alive (Read-Note $marker 'process')
    if (Test-Note $marker 'exit') { return Read-Note $marker 'exit' }
    if ($alive) { return 'running' }
    # Windows works out its boot time from the clock, so setting that moves it a little.
    $booted = Read-Note $marker 'booted'
    if ($booted -and [Math]::Abs((Get-BootTime) - [long]$booted) -gt 30) { 'rebooted' } else { 'vanished' }
}

# The size of a file, and what it gained since an offset, or at least the end of that.
function Read-Gain($path, [long]$offset) {
    $size = Get-Size $path
    $from = [Math]::Max([long]$size - 8192, $offset)
    @{ size = $size; bytes = $(if ($size -gt $from) { Read-Piece $path $from ($size - $from) } else { '' }) }
}

function Read-Command($request) {
    $console = [IO.Path]::Combine((Get-Place $request).folder, $request.name)
    $marker = Get-Marker $request $request.name
    $state = Get-State $marker
    @{
        state = $state; started = Read-Note $marker 'started'; ended = Read-Note $marker 'ended'
        stdout = Read-Gain "$console.out" $request.offsets[0]; stderr = Read-Gain "$console.err" $request.offsets[1]
    }
}

# One that has not started never will.
function Stop-Commands($request) {
    if (-not [IO.Directory]::Exists((Get-Place $request).markers)) { return }
    foreach ($name in $request.names) {
        $marker = Get-Marker $request $name
        if (Request-Marker $marker) {
            Write-Note $marker 'exit' 'stopped'
            continue
        }
        if (-not (Test-Note $marker 'exit')) { try { Write-Note $marker 'stop' '' } catch { } } # the disk may be full
        # The supervisor first gets time to end them itself, and to keep what they wrote.
        $null = Wait-Until 10 { -not (Test-Alive (Read-Note $marker 'process')) }
        Stop-Noted $marker 'process'
        foreach ($child in [IO.DirectoryInfo]::new($marker).GetFiles('child.*')) { Stop-Noted $marker $child.Name }
    }
}

function Stop-Noted($marker, $name) {
    $identity = Read-Note $marker $name
    if (-not (Test-Alive $identity)) { return }
    $id = $identity.Split(' ')[0]
    Stop-Tree $id
    if (-not (Wait-Until 5 { -not (Test-Alive $identity) })) { throw "the process $id does not end, even when killed" }
}
