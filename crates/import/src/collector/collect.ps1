#Requires -Version 7
# Collects the settings, metrics and prices of your Azure Cosmos DB accounts into one zip, for RU Scope.
# It only reads, never asks for keys or your data, and sends nothing to RU Scope.
#
#   ./collect.ps1 [-Account ACCOUNT] [SUBSCRIPTION ...]    With no subscription, takes all that you can see.
[CmdletBinding(PositionalBinding = $false)]
param([string] $Account, [Parameter(ValueFromRemainingArguments)] [string[]] $Subscription)

$Jobs = {{jobs}}  # calls at once
# What marks an account's API, and its words in "az cosmosdb".
$Apis = @(
{{apis}}
)
# Which accounts, metric, aggregation, interval, hours back, and dimensions besides DatabaseName.
$Metrics = @(
{{requests}}
)

# What each parallel job needs.
$Shared = {
  $Points = {{points}}  # in one reply, which keeps it to about half of Azure's 8 MB
  $MostHours = {{hours}}  # in one reply, since Azure may cut a longer period short
  $Passing = '{{passing}}'
  $NoThroughput = '{{no throughput}}'
  $PSNativeCommandUseErrorActionPreference = $false

  function Say($text) { [Console]::Error.WriteLine($text) }
  function Fail($text) { $run.Failures.Enqueue($text); Say $text }
  function Utc($time, $format = "yyyy-MM-dd'T'HH':00:00Z'") { $time.ToString($format, [cultureinfo]::InvariantCulture) }

  # The one place that runs az. Waits and tries again if Azure is busy. Gives the reply's lines, and sets $run.Ok.
  function Ask($what, $words) {
    # Values go by file, or az would take a name that starts with @ for a file, and Windows would run part of one with &.
    $arguments = foreach ($word in $words) {
      $option, $value = $word -split '=', 2
      if ($null -eq $value) { $word; continue }
      $path = Join-Path $run.Work (New-Guid)
      [IO.File]::WriteAllText($path, $value)
      "$option=@$path"
    }
    foreach ($pause in 1, 4, 15, 60, 120, 0) {
      $errors, $reply = @(az @arguments --only-show-errors 2>&1).Where({ $_ -isnot [string] }, 'Split')
      $run.Ok = $LASTEXITCODE -eq 0
      if ($run.Ok) { return $reply }
      $message = "$errors" -replace '[\r\n]', ' '
      if ($words -contains 'throughput' -and $message -cmatch $NoThroughput) { return }
      if ($message -cnotmatch $Passing -or !$pause) { break }
      Say "${what}: Azure is busy; trying again in $pause s"
      Start-Sleep $pause
    }
    Fail "${what}: $($message.Substring(0, [Math]::Min(300, $message.Length)))"
  }
  function Save($file, $what, $words) {
    $reply = Ask $what ($words + '--output', 'json')
    if ($run.Ok) { [IO.File]::WriteAllLines($file, [string[]] $reply) }
  }
  function Fetch($file, $what, $url, $more = @()) {
    $null = Ask $what (@('rest', '--method', 'get', "--url=$($url -replace ' ', '%20')", "--output-file=$file") + $more)
    if ($run.Ok) { [IO.File]::ReadAllText($file) } else { [IO.File]::Delete($file) }
  }
  function Names($what, $words) { Ask $what ($words + '--query=[].name', '--output', 'tsv') }

  # Goes back from the end. "top" limits each reply, and one that reaches it is asked for again in halves.
  function Metric($it, $row) {
    $null, $name, $aggregation, $interval, $back, $split = -split $row
    $first, $hours = $back -eq 'all' ? ($run.Begin, $MostHours) : ($run.End.AddHours(-$back), [int] $back)
    $filter = ("DatabaseName,$split".Split(',') | ForEach-Object { "$_ eq '*'" }) -join ' and '
    for ($to = $run.End; $to -gt $first) {
      $from = $to.AddHours(-$hours) -gt $first ? $to.AddHours(-$hours) : $first
      $top = [Math]::Floor($Points / ($hours * ($interval -eq 'PT5M' ? 12 : 1) + 8))  # a series' names weigh about 8 points
      $file = Join-Path $it.Folder "$(Utc $from "yyyy-MM-dd'T'HH")-$name-$($split.Split(',')[0])-top$top.json"
      $url = "$($it.Id)/{{metrics}}&metricnames=$name&aggregation=$aggregation"
      $url += "&timespan=$(Utc $from)/$(Utc $to)&interval=$interval&top=$top&`$filter=$filter"
      $reply = Fetch $file "$($it.Name): $name from $(Utc $from)" $url
      if ([regex]::Matches("$reply", '"metadatavalues"').Count -lt $top) { $to = $from; continue }
      [IO.File]::Delete($file)
      $hours = [Math]::Floor($hours / 2)
      if (!$hours) { return Fail "$($it.Name): $name has too many series for one reply" }
    }
    Say "  $($it.Name): $name"
  }

  # Fails quietly for something with no throughput of its own.
  function Throughput($it, $number, $name, $kind, $words) {
    $run.Ok = $false
    if ($it.Marks -contains 'EnableServerless') { return }
    $show = @('cosmosdb') + $kind + 'throughput', 'show' + $it.Scope + $words
    Save (Join-Path $it.Folder "throughput-$number.json") "$($it.Name): throughput of $name" $show
  }

  # The account's first shared database also gets the metrics marked "shared".
  function Database($it) {
    Throughput $it @args
    if ($run.Ok -and $run.Sharing.TryAdd($it.Id, $true)) { $run.Metrics -like 'shared *' | ForEach-Object { Metric $it $_ } }
  }

  function Prices($region) {
    $url = "{{prices}}?`$filter=serviceName eq 'Azure Cosmos DB' and armRegionName eq '$region'"
    for ($page = 1; $url -and $page -le 5; $page++) {
      $file = Join-Path $run.Out 'prices' "$region-$page.json"
      $url = (Fetch $file "prices for $region" $url '--skip-authorization-header' | ConvertFrom-Json).NextPageLink
    }
  }
}
. $Shared

function Job { @{ Function = $args[0]; Arguments = @($args | Select-Object -Skip 1) } }

# Gives the jobs for one account.
function Collect($id, $marks) {
  $null, $null, $subscription, $null, $group, $null, $null, $null, $name = $id.Split('/')
  $scope = "--subscription=$subscription", "--resource-group=$group", "--account-name=$name"
  $it = @{ Id = $id; Name = $name; Marks = $marks; Scope = $scope; Folder = Join-Path $run.Out $subscription $group $name }
  $null = [IO.Directory]::CreateDirectory($it.Folder)
  Job Save (Join-Path $it.Folder 'account.json') "${name}: settings" ('cosmosdb', 'show', "--name=$name" + $scope[0, 1])
  foreach ($row in $Apis) {
    $mark, $api, $parent, $child = -split $row
    if ($marks -contains $mark) { break }
  }
  foreach ($row in $Metrics) { if ($row -like 'all *' -or (-split $row)[0].Split(',') -contains $api) { Job Metric $it $row } }
  $count = 0
  if ($api -eq 'table') {
    foreach ($table in Names "${name}: tables" ('cosmosdb', 'table', 'list' + $scope)) {
      Job Throughput $it (++$count) $table 'table' "--name=$table"
    }
    return
  }
  foreach ($db in Names "${name}: databases" ('cosmosdb', $api, $parent, 'list' + $scope)) {
    Job Database $it (++$count) $db ($api, $parent) "--name=$db"
    foreach ($container in Names "${name}: containers of $db" ('cosmosdb', $api, $child, 'list', "--$parent-name=$db" + $scope)) {
      Job Throughput $it (++$count) "$db/$container" ($api, $child) ("--$parent-name=$db", "--name=$container")
    }
  }
}

if (!(Get-Command az -ErrorAction Ignore)) { Say 'This needs az. Cloud Shell has it.'; exit 2 }
# From the start of last month but one to the last whole hour, so that each interval is one billed hour.
$now = $env:RUSCOPE_NOW ? [datetime]::UnixEpoch.AddSeconds($env:RUSCOPE_NOW) : [datetime]::UtcNow
$work = Join-Path ([IO.Path]::GetTempPath()) (New-Guid)
$run = @{
  Begin = $now.Date.AddDays(1 - $now.Day).AddMonths(-2); End = $now.Date.AddHours($now.Hour)
  Work = $work; Out = Join-Path $work 'archive'; Metrics = $Metrics
  Failures = [Collections.Concurrent.ConcurrentQueue[string]]::new()
  Sharing = [Collections.Concurrent.ConcurrentDictionary[string, bool]]::new()
}
try {
  $null = [IO.Directory]::CreateDirectory((Join-Path $run.Out 'prices'))
  $query = "--query={{accounts}}"
  $accounts = @(
    foreach ($one in $Subscription ?? (Ask 'subscriptions' ('account', 'list', '--query=[].id', '--output', 'tsv'))) {
      Say "Looking in $one"
      Ask "accounts in $one" ('cosmosdb', 'list', "--subscription=$one", $query, '--output', 'tsv')
    }
  ) | Sort-Object -Unique | ConvertFrom-Csv -Delimiter "`t" -Header Id, Regions, Marks
  $accounts = @($accounts | Where-Object { !$Account -or $_.Id.Split('/')[-1] -eq $Account })
  if (!$accounts) { Say 'No Cosmos DB account was found. Try "az login".'; exit 2 }

  $functions, $common, $number = "$Shared", $run.Clone(), 0
  & {
    foreach ($one in $accounts) {
      Say "[$((++$number))/$($accounts.Count)] $($one.Id.Split('/')[-1])"
      Collect $one.Id $one.Marks.Split(',')
    }
    $accounts.Regions.Split(',').ToLowerInvariant() -replace '[^a-z0-9]' | Sort-Object -Unique | ForEach-Object { Job Prices $_ }
  } | ForEach-Object -ThrottleLimit $Jobs -Parallel {
    . ([scriptblock]::Create($using:functions))
    $job, $arguments, $run = $_.Function, $_.Arguments, ($using:common).Clone()
    try { & $job @arguments } catch { Fail "${job}: $_" }
  }

  $archive = "ruscope-$(Utc $now 'yyyy-MM-dd-HHmm').zip"
  [IO.File]::WriteAllLines((Join-Path $run.Out 'failures.txt'), $run.Failures.ToArray())
  [IO.Compression.ZipFile]::CreateFromDirectory($run.Out, (Join-Path $work 'all.zip'))
  Move-Item -LiteralPath (Join-Path $work 'all.zip') $archive -Force -ErrorAction Stop
  "Wrote $archive. Drop it on RU Scope. In Cloud Shell, fetch it with: download $archive"
  if ($run.Failures.Count) { 'These calls failed, so the archive lacks their part:'; $run.Failures; exit 1 }
  exit 0
} finally {
  Remove-Item -LiteralPath $work -Recurse -Force
}
