# Runs one command with its collectors and its deadline, detached from any connection. It starts beside plan.json.
$plan = ConvertFrom-Json ([IO.File]::ReadAllText('plan.json'))
$marker = $plan.marker
# Windows cannot remove a folder that a process is in.
[Environment]::CurrentDirectory = $plan.work

# Whoever wins the marker decides: a second start, or a start after a cancel, ends here.
if (-not (Request-Marker $marker)) { return }
Write-Note $marker 'booted' $plan.booted
Write-Note $marker 'process' (Get-Identity ([Diagnostics.Process]::GetCurrentProcess()))

$started = [Collections.ArrayList]::new()

# With no buffer and no decoding, so the file always has exactly what the program wrote.
function Open-Console($name) {
    [IO.FileStream]::new([IO.Path]::Combine($plan.folder, $name), 'Create', 'Write', 'ReadWrite, Delete', 1)
}

# Nothing if it cannot start, and then its console says why.
function Start-Program($program) {
    $stdout, $stderr = (Open-Console $program.stdout), (Open-Console $program.stderr)
    try {
        if (-not $program.path) { throw 'it is not on the PATH' }
        $info = New-StartInfo $program.path $program.arguments
        $info.WorkingDirectory = $plan.folder
        $info.EnvironmentVariables['PATH'] = $plan.search_path
        foreach ($variable in $program.env) { $info.EnvironmentVariables[$variable.name] = $variable.value }
        $process = [Diagnostics.Process]::Start($info)
    } catch {
        $words = [Text.Encoding]::UTF8.GetBytes("Cannot start $($program.name): $($_.Exception.GetBaseException().Message)`n")
        $stderr.Write($words, 0, $words.Length)
        $stdout.Dispose()
        $stderr.Dispose()
        return
    }
    $copies = $process.StandardOutput.BaseStream.CopyToAsync($stdout), $process.StandardError.BaseStream.CopyToAsync($stderr)
    $running = @{ process = $process; copies = $copies; stdout = $stdout; stderr = $stderr }
    $null = $started.Add($running)
    try { Write-Note $marker "child.$($started.Count)" (Get-Identity $process) } catch { if (-not $process.HasExited) { throw } }
    $process.StandardInput.Close()
    $running
}

function Wait-Output($collector, $beyond, $seconds) {
    $file = $collector.stdout.Name
    $null = Wait-Until $seconds { $collector.process.HasExited -or (Test-Note $marker 'stop') -or (Get-Size $file) -gt $beyond }
}

function Write-Moment($name) { Write-Note $marker $name ([DateTimeOffset]::UtcNow.ToUnixTimeMilliseconds()) }

# Why not to go on, if there is a reason.
function Get-Interruption($elapsed) {
    if (Test-Note $marker 'stop') { 'stopped' } elseif ($elapsed.Elapsed.TotalSeconds -gt $plan.deadline_s) { 'overdue' }
}

function Close-Console($running) {
    $null = Wait-Until 5 { $running.copies[0].IsCompleted -and $running.copies[1].IsCompleted }
    $running.stdout.Dispose()
    $running.stderr.Dispose()
}

# With no program, it only waits to be stopped.
function Invoke-Programs {
    $elapsed = [Diagnostics.Stopwatch]::StartNew()
    do {
        if (-not $plan.programs) { [Threading.Thread]::Sleep(200) }
        if ($reason = Get-Interruption $elapsed) { return $reason }
        foreach ($program in $plan.programs) {
            $command = Start-Program $program
            if (-not $command) { return '127' }
            while (-not $command.process.WaitForExit(500)) { if ($reason = Get-Interruption $elapsed) { return $reason } }
            if ($command.process.ExitCode) { return "$($command.process.ExitCode)" }
            if ($plan.repeats) { Close-Console $command }
        }
    } while ($plan.repeats -or -not $plan.programs)
    '0'
}

function Invoke-Plan {
    if (Test-Note $marker 'stop') { return 'stopped' }
    $collectors = @(foreach ($program in $plan.collectors) { Start-Program $program })
    # typeperf takes seconds to begin, and its first line is empty.
    foreach ($collector in $collectors) { Wait-Output $collector 2 15 }
    if (Test-Note $marker 'stop') { return 'stopped' }

    Write-Moment 'started'
    $ending = Invoke-Programs
    Write-Moment 'ended'
    # The next sample covers the command's last moments.
    foreach ($collector in $collectors) { Wait-Output $collector (Get-Size $collector.stdout.Name) 2 }
    $ending
}

try { $status = Invoke-Plan } finally {
    # While we hold a process's handle, no other can get its pid.
    foreach ($each in $started) { if (-not $each.process.HasExited) { Stop-Tree $each.process.Id } }
    foreach ($each in $started) { Close-Console $each }
}
if (Test-Note $marker 'stop') { $status = 'stopped' }
Write-Note $marker 'exit' $status
