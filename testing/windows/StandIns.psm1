# What PowerShell lacks on Linux. The answers come from machine.json, which the tests write.
function Read-Machine { ConvertFrom-Json -AsHashtable ([IO.File]::ReadAllText("$env:SystemRoot/machine.json")) }

function New-Instance($row) {
    $properties = @{}
    foreach ($name in $row.Keys) { $properties[$name] = @{ Value = $row[$name] } }
    [pscustomobject]@{ CimInstanceProperties = $properties }
}

function Get-CimInstance($Namespace, $ClassName) {
    $expected = if ($ClassName -like 'MSFT_*') { 'root/Microsoft/Windows/Storage' } else { 'root/cimv2' }
    $rows = (Read-Machine)[$ClassName]
    if ($Namespace -ne $expected -or $null -eq $rows) { throw "Invalid class $ClassName in $Namespace" }
    foreach ($row in $rows) { New-Instance $row }
}

function Get-Volume { [CmdletBinding()] param($FilePath) foreach ($row in (Read-Machine).MSFT_Volume) { New-Instance $row } }

function New-CimInstance($ClassName, [switch]$ClientOnly, $Property) {
    if ($ClassName -ne 'Win32_ProcessStartup' -or -not $ClientOnly) { throw "Cannot create $ClassName" }
    $Property
}

function Invoke-CimMethod($ClassName, $MethodName, $Arguments) {
    if ("$ClassName.$MethodName" -ne 'Win32_Process.Create') { throw 'Invalid method' }
    if ($Arguments.ProcessStartupInformation.CreateFlags -ne 16777216) { throw 'It would not break away' }
    if ($refusal = (Read-Machine).create_returns) { return @{ ReturnValue = $refusal } }
    $line = "exec </dev/null >/dev/null 2>&1; $($Arguments.CommandLine); exit" # the shell stays, so that no zombie does
    $info = [Diagnostics.ProcessStartInfo]::new('setsid', [string[]]('-f', 'sh', '-c', $line))
    $info.WorkingDirectory = $Arguments.CurrentDirectory
    [Diagnostics.Process]::Start($info).WaitForExit()
    @{ ReturnValue = 0 }
}

# What others may do with a folder becomes a rule for the group Users.
function Get-Acl($LiteralPath) {
    $rights = if ([int][IO.File]::GetUnixFileMode($LiteralPath) -band 2) { 0x1301BF } else { 0x1200A9 }
    $rules = @{ 'S-1-5-21-1-2-3-1001' = 0x1F01FF; 'S-1-5-32-545' = $rights }.GetEnumerator() | ForEach-Object {
        @{ AccessControlType = 'Allow'; FileSystemRights = $_.Value; IdentityReference = @{ Value = $_.Key } }
    }
    [pscustomobject]@{ Rules = $rules; Owner = (Read-Machine).owner } |
        Add-Member ScriptMethod GetAccessRules { $this.Rules } -PassThru |
        Add-Member ScriptMethod GetOwner { @{ Value = $this.Owner } } -PassThru
}

# Windows PowerShell reads the target as a wildcard pattern.
function New-Item($ItemType, $Path, $Value) {
    if ($ItemType -ne 'Junction') { throw "Cannot create a $ItemType" }
    if ([WildcardPattern]::ContainsWildcardCharacters($Value)) { throw "Cannot find path $Value" }
    [IO.Directory]::CreateSymbolicLink($Path, [WildcardPattern]::Unescape($Value))
}

function Get-ItemProperty { [CmdletBinding()] param($LiteralPath, $Name) (Read-Machine).registry[$LiteralPath] }
