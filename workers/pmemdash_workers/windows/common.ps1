# Put before the other scripts. Windows PowerShell 5.1; nothing is installed on a target.
# Files are handled through .NET, since PowerShell's own commands read [ and ] in a path as wildcards.
$ErrorActionPreference = 'Stop'

# By its full path: Git and Cygwin bring programs of the same names.
function Get-SystemTool($name) { [IO.Path]::Combine($env:SystemRoot, 'System32', "$name.exe") }

# Never a batch file, whose arguments cmd.exe would read as commands.
function Find-Program($name) {
    if ([IO.File]::Exists((Get-SystemTool $name))) { return Get-SystemTool $name }
    $pattern = [Management.Automation.WildcardPattern]::Escape($name)
    foreach ($found in @(Get-Command $pattern -CommandType Application -ErrorAction Ignore)) {
        if ($found.Path -notmatch '\.(bat|cmd)$') { return $found.Path }
    }
}

function New-StartInfo($path, $arguments) {
    $info = [Diagnostics.ProcessStartInfo]::new($path, $arguments)
    $info.UseShellExecute = $false
    $info.CreateNoWindow = $true
    # Its own input, or it could read the session's requests.
    $info.RedirectStandardInput = $info.RedirectStandardOutput = $info.RedirectStandardError = $true
    $info
}

function Invoke-Program($path, $arguments) {
    $process = [Diagnostics.Process]::Start((New-StartInfo $path $arguments))
    try {
        $process.StandardInput.Close()
        $complaint = $process.StandardError.ReadToEndAsync()
        $output = [IO.MemoryStream]::new()
        $process.StandardOutput.BaseStream.CopyTo($output)
        $process.WaitForExit()
        $bytes = $output.ToArray()
        $text = $process.StandardOutput.CurrentEncoding.GetString($bytes)
        @{ status = $process.ExitCode; bytes = $bytes; text = $text; complaint = $complaint.Result }
    } finally { $process.Dispose() }
}

# Nobody sees half of it. Of two who write at once, the first stands.
function Write-Once($path, [byte[]]$bytes) {
    $draft = "$path.$PID.new"
    [IO.File]::WriteAllBytes($draft, $bytes)
    try { [IO.File]::Move($draft, $path) } catch {
        [IO.File]::Delete($draft)
        if (-not [IO.File]::Exists($path)) { throw }
    }
}

function Write-Note($marker, $name, [string]$text) {
    Write-Once ([IO.Path]::Combine($marker, $name)) ([Text.Encoding]::UTF8.GetBytes($text))
}

function Test-Note($marker, $name) { [IO.File]::Exists([IO.Path]::Combine($marker, $name)) }

function Read-Note($marker, $name) {
    if (-not (Test-Note $marker $name)) { return '' }
    $reader = [IO.StreamReader]::new([IO.File]::Open([IO.Path]::Combine($marker, $name), 'Open', 'Read', 'ReadWrite, Delete'))
    try { $reader.ReadToEnd() } finally { $reader.Dispose() }
}

# True for one caller only, ever. Making a folder would not do: that succeeds when it exists.
function Request-Marker($marker) {
    $null = [IO.Directory]::CreateDirectory($marker)
    try { [IO.File]::Open([IO.Path]::Combine($marker, 'claim'), 'CreateNew').Dispose() } catch {
        if (Test-Note $marker 'claim') { return $false }
        throw
    }
    $true
}

# Tells a process from any other that had or will have its pid.
function Get-Identity($process) { "$($process.Id) $($process.StartTime.ToFileTimeUtc())" }

function Test-Alive($identity) {
    if (-not $identity) { return $false }
    $id, $started = $identity.Split(' ')
    try { $process = [Diagnostics.Process]::GetProcessById($id) } catch { return $false }
    # Equal to within a tick of the clock, in units of 100 ns.
    try { -not $process.HasExited -and [Math]::Abs($process.StartTime.ToFileTimeUtc() - [long]$started) -lt 160000 }
    catch { $false }
    finally { $process.Dispose() }
}

function Stop-Tree([int]$id) { $null = Invoke-Program (Get-SystemTool 'taskkill') "/PID $id /T /F" }

function Wait-Until($seconds, $condition) {
    $waited = [Diagnostics.Stopwatch]::StartNew()
    while (-not (& $condition)) {
        if ($waited.Elapsed.TotalSeconds -gt $seconds) { return $false }
        [Threading.Thread]::Sleep(50)
    }
    $true
}

# From the file itself: its folder's entry lags behind while it is being written.
function Get-Size($path) {
    if (-not [IO.File]::Exists($path)) { return 0 }
    $file = [IO.File]::Open($path, 'Open', 'Read', 'ReadWrite, Delete')
    try { $file.Length } finally { $file.Dispose() }
}
