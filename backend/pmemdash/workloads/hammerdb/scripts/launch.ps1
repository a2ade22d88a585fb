# Runs NAME.tcl.
param([string] $Program, [string] $Name)
$ErrorActionPreference = 'Stop'
$path = @(Get-Command -Name $Program -CommandType Application)[0].Path
$env:PMEMDASH_FOLDER = $PWD.ProviderPath
# HammerDB saves its settings in TEMP, passwords included, and appends to the logs that it finds there.
$private = [IO.Directory]::CreateDirectory([IO.Path]::Combine($env:PMEMDASH_FOLDER, '.pmemdash', 'hammerdb', $Name))
$env:TEMP = $env:TMP = $private.FullName
# Before 5.0 it starts only from its own folder.
Set-Location -LiteralPath ([IO.Path]::GetDirectoryName($path))
$ErrorActionPreference = 'Continue'
& $path auto ([IO.Path]::Combine($env:PMEMDASH_FOLDER, "$Name.tcl"))
# Its exit status is 0 after most errors.
if (-not [IO.File]::Exists([IO.Path]::Combine($private.FullName, 'succeeded'))) {
    [Console]::Error.WriteLine("HammerDB ended before $Name.tcl did.")
    exit 1
}
