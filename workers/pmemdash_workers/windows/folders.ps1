# A run's folders and files. Each request names `work` and `run`, and can be repeated without harm.
function Get-Place($request) {
    $work = [IO.Path]::GetFullPath($request.work)
    @{ work = $work; folder = [IO.Path]::Combine($work, 'runs', $request.run); markers = [IO.Path]::Combine($work, 'markers') }
}

function Get-Marker($request, $name) { [IO.Path]::Combine((Get-Place $request).markers, "$($request.run).$name") }

function Get-SubFolder($owner, $volume) { [IO.Path]::Combine([IO.Path]::GetFullPath($volume), "pmemdash-$owner") }

function Test-Link($path) { [IO.File]::GetAttributes($path).HasFlag([IO.FileAttributes]::ReparsePoint) }

# This user, SYSTEM and the administrators, who can take any file anyway.
function Get-TrustedSids {
    $user = Invoke-Program (Get-SystemTool 'whoami') '/user /fo csv /nh'
    if ($user.text -notmatch '"(S-1-[0-9-]+)"\s*$') { throw "whoami names no user: $($user.complaint)" }
    $Matches[1], 'S-1-5-18', 'S-1-5-32-544'
}

# Scripts in the work folder run as this user, an administrator, so nobody else may have a hand in it.
function Assert-Private($path, $trusted) {
    $sid = [Security.Principal.SecurityIdentifier]
    $anyWrite = 0x500D0156 # data, attributes, deletion, permissions, owner, and the generic rights that hold them
    $creator = 'S-1-3-0'
    $acl = Get-Acl -LiteralPath $path
    $others = @($acl.GetAccessRules($true, $true, $sid) | Where-Object {
        $_.AccessControlType -eq 'Allow' -and ([int]$_.FileSystemRights -band $anyWrite) -and
        $_.IdentityReference.Value -notin ($trusted + $creator)
    })
    if ((Test-Link $path) -or $others.Count -or $acl.GetOwner($sid).Value -notin $trusted) {
        throw "$path must be a folder, not a link, that only $env:USERNAME and the administrators own and can write"
    }
}

# One that exists is checked and never changed.
function Open-PrivateFolder($path, $trusted) {
    if (-not [IO.Directory]::Exists($path)) {
        $null = [IO.Directory]::CreateDirectory($path)
        $grants = foreach ($each in $trusted) { "*${each}:(OI)(CI)F" }
        $set = Invoke-Program (Get-SystemTool 'icacls') "`"$($path.TrimEnd('\'))`" /inheritance:r /grant:r $grants /L"
        if ($set.status) {
            [IO.Directory]::Delete($path)
            throw "$path cannot be made private: $($set.complaint)"
        }
    }
    Assert-Private $path $trusted
}

function Open-Run($request) {
    $place = Get-Place $request
    $trusted = Get-TrustedSids
    Open-PrivateFolder $place.work $trusted
    if ([IO.Directory]::Exists((Get-Marker $request 'closed'))) { throw 'this run has been cleaned up' }
    foreach ($inner in $place.markers, [IO.Path]::GetDirectoryName($place.folder), $place.folder) {
        $null = [IO.Directory]::CreateDirectory($inner)
        Assert-Private $inner $trusted
    }
    foreach ($volume in $request.volumes) {
        if (-not [IO.Directory]::Exists($volume.path)) { throw "$($volume.path) does not exist" }
        $own = Get-SubFolder $request.owner $volume.path
        Open-PrivateFolder $own $trusted
        $link = [IO.Path]::Combine($place.folder, $volume.role)
        if (-not [IO.Directory]::Exists($link)) {
            $null = New-Item -ItemType Junction -Path $link -Value ([Management.Automation.WildcardPattern]::Escape($own))
        }
    }
}

function Get-RunFiles($request) {
    $folder, $sizes = (Get-Place $request).folder, @{}
    if (-not [IO.Directory]::Exists($folder)) { return $sizes }
    foreach ($path in [IO.Directory]::GetFiles($folder)) {
        if (-not (Test-Link $path) -and ($size = Get-Size $path)) { $sizes[[IO.Path]::GetFileName($path)] = $size }
    }
    $sizes
}

# In base64. With no buffer, since a disk is read only in whole sectors.
function Read-Piece($path, [long]$offset, [int]$count) {
    $file = [IO.FileStream]::new($path, 'Open', 'Read', 'ReadWrite, Delete', 1)
    try {
        $null = $file.Seek($offset, 'Begin')
        $bytes, $filled = [byte[]]::new($count), 0
        while ($filled -lt $count -and ($got = $file.Read($bytes, $filled, $count - $filled))) { $filled += $got }
        [Convert]::ToBase64String($bytes, 0, $filled)
    } finally { $file.Dispose() }
}

function Read-RunFile($request) {
    $path = [IO.Path]::Combine((Get-Place $request).folder, $request.name)
    if ([IO.File]::Exists($path)) { Read-Piece $path $request.offset $request.count } else { '' }
}

# Remove-Item -Recurse would follow a junction. Here a link goes, and what it leads to stays.
function Remove-Tree($path) {
    if (-not [IO.Directory]::Exists($path) -and -not [IO.File]::Exists($path)) { return }
    $attributes = [IO.File]::GetAttributes($path)
    $isFolder = $attributes.HasFlag([IO.FileAttributes]::Directory)
    if (-not (Test-Link $path)) {
        if ($attributes.HasFlag([IO.FileAttributes]::ReadOnly)) { [IO.File]::SetAttributes($path, 'Normal') }
        if ($isFolder) { foreach ($entry in [IO.Directory]::GetFileSystemEntries($path)) { Remove-Tree $entry } }
    }
    # A virus scanner can hold a file for a moment.
    $delete = { if ($isFolder) { [IO.Directory]::Delete($path) } else { [IO.File]::Delete($path) } }
    if (-not (Wait-Until 5 { try { & $delete; $true } catch { $false } })) { & $delete }
}

function Remove-DataSet($request) {
    foreach ($volume in $request.volumes) { Remove-Tree (Get-SubFolder $request.owner $volume) }
}

# The markers stay, so that a late start still finds them.
function Remove-Run($request) {
    $place = Get-Place $request
    $hasMarkers = [IO.Directory]::Exists($place.markers)
    if ($hasMarkers) { try { $null = [IO.Directory]::CreateDirectory((Get-Marker $request 'closed')) } catch { } } # it may be full
    Remove-Tree $place.folder
    foreach ($volume in $request.volumes) { Remove-Tree (Get-SubFolder $request.run $volume) }
    if (-not $hasMarkers) { return }
    foreach ($old in [IO.DirectoryInfo]::new($place.markers).GetDirectories()) {
        $isMarker = $old.Name -match '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.'
        if ($isMarker -and $old.LastWriteTimeUtc -lt [DateTime]::UtcNow.AddDays(-30)) { Remove-Tree $old.FullName }
    }
}
