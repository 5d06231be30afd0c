#!/usr/bin/env bash
# Collects the settings, metrics and prices of your Azure Cosmos DB accounts into one zip, for RU Scope.
# It only reads, never asks for keys or your data, and sends nothing to RU Scope.
#
#   bash collect.sh [-a ACCOUNT] [SUBSCRIPTION ...]    With no subscription, takes all that you can see.
set -u

JOBS={{jobs}}        # calls at once
POINTS={{points}}  # in one reply, which keeps it to about half of Azure's 8 MB
HOURS={{hours}}     # in one reply, since Azure may cut a longer period short
PASSING='{{passing}}'
NO_THROUGHPUT='{{no throughput}}'
# What marks an account's API, and its words in "az cosmosdb".
APIS=(
{{apis}}
)
# Which accounts, metric, aggregation, interval, hours back, and dimensions besides DatabaseName.
METRICS=(
{{requests}}
)

fail() { printf '%s\n' "$1" | tee -a "$out/failures.txt" >&2; return 1; }
utc() { date -u -d "@$1" "+$2" 2>/dev/null || date -u -r "$1" "+$2"; }
month_start() { echo $(($1 - $1 % 86400 - (10#$(utc "$1" %d) - 1) * 86400)); }
start() { while (($(jobs -rp | wc -l) >= JOBS)); do sleep 0.1; done; "$@" & }

# ask WHAT ARGUMENT...: the one place that runs az. Waits and tries again if Azure is busy.
ask() {
  local what=$1 scratch argument arguments=() pause error
  shift
  scratch=$(mktemp -d "$work/call.XXXXXX")
  # Values go by file, or az would take a name that starts with @ for a file to read.
  for argument; do
    if [[ $argument == --*=* ]]; then
      printf %s "${argument#*=}" >"$scratch/${#arguments[@]}"
      argument="${argument%%=*}=@$scratch/${#arguments[@]}"
    fi
    arguments+=("$argument")
  done
  for pause in 1 4 15 60 120 0; do
    error=$(az "${arguments[@]}" --only-show-errors 2>&1 >"$scratch/reply" </dev/null) &&
      { tr -d '\r' <"$scratch/reply"; return; }
    [[ $* == *' throughput show '* && $error =~ $NO_THROUGHPUT ]] && return 1
    [[ $error =~ $PASSING && $pause != 0 ]] || break
    echo "$what: Azure is busy; trying again in $pause s" >&2
    sleep $pause
  done
  error=${error//[$'\r\n']/ }
  fail "$what: ${error:0:300}"
}
save() { ask "${@:2}" --output json >"$1" || { rm -f "$1"; false; }; }
get() { ask "$2" rest --method get --url="$3" --output-file="$1" "${@:4}" || { rm -f "$1"; false; }; }
names() { ask "$@" --query='[].name' --output tsv; }

# metric ROW: goes back from the end. "top" limits each reply, and one that reaches it is asked for again in halves.
metric() {
  local name aggregation interval back split filter first=$begin from to=$end hours=$HOURS top file url
  local per_hour=1 any="'*'"
  read -r _ name aggregation interval back split <<<"$1"
  [[ $back == all ]] || { first=$((end - back * 3600)) hours=$back; }
  [[ $interval == PT5M ]] && per_hour=12
  filter="DatabaseName eq $any and ${split//,/ eq $any and } eq $any"
  while ((to > first)); do
    from=$((to - hours * 3600 > first ? to - hours * 3600 : first))
    top=$((POINTS / (hours * per_hour + 8)))  # a series' names weigh about 8 points
    file="$folder/$(utc $from %Y-%m-%dT%H)-$name-${split%%,*}-top$top.json"
    url="$id/{{metrics}}&metricnames=$name&aggregation=$aggregation"
    url+="&timespan=$(utc $from %FT%TZ)/$(utc $to %FT%TZ)&interval=$interval&top=$top&\$filter=${filter// /%20}"
    if get "$file" "$account: $name from $(utc $from %FT%TZ)" "$url" &&
      (($(grep -o '"metadatavalues"' "$file" | wc -l) >= top)); then
      rm "$file"
      ((hours /= 2)) && continue
      fail "$account: $name has too many series for one reply"
      return
    fi
    to=$from
  done
  echo "  $account: $name" >&2
}

# throughput NUMBER NAME KIND ARGUMENT...: fails quietly for something with no throughput of its own.
throughput() {
  [[ $marks != *EnableServerless* ]] || return
  # shellcheck disable=SC2086 # KIND is several words, from APIS.
  save "$folder/throughput-$1.json" "$account: throughput of $2" cosmosdb $3 throughput show "${scope[@]}" "${@:4}"
}

# The account's first shared database also gets the metrics marked "shared".
database() {
  throughput "$@" && mkdir "$work/shared-$number" 2>/dev/null || return
  for row in "${METRICS[@]}"; do [[ $row == 'shared '* ]] && metric "$row"; done
}

collect() {
  local subscription group row mark api parent child db name count=0
  IFS=/ read -r _ _ subscription _ group _ <<<"$id"
  folder="$out/$subscription/$group/$account"
  scope=(--subscription="$subscription" --resource-group="$group" --account-name="$account")
  mkdir -p "$folder"
  start save "$folder/account.json" "$account: settings" cosmosdb show "${scope[@]:0:2}" --name="$account"
  for row in "${APIS[@]}"; do
    read -r mark api parent child <<<"$row"
    [[ ,$marks, == *,$mark,* ]] && break
  done
  for row in "${METRICS[@]}"; do
    [[ $row == 'all '* || ,${row%% *}, == *,$api,* ]] && start metric "$row"
  done
  if [[ $api == table ]]; then
    while IFS= read -r name; do
      start throughput $((++count)) "$name" table --name="$name"
    done < <(names "$account: tables" cosmosdb table list "${scope[@]}")
    return
  fi
  while IFS= read -r db; do
    start database $((++count)) "$db" "$api $parent" --name="$db"
    while IFS= read -r name; do
      start throughput $((++count)) "$db/$name" "$api $child" "--$parent-name=$db" --name="$name"
    done < <(names "$account: containers of $db" cosmosdb "$api" "$child" list "${scope[@]}" "--$parent-name=$db")
  done < <(names "$account: databases" cosmosdb "$api" "$parent" list "${scope[@]}")
}

prices() {
  local page filter="serviceName eq 'Azure Cosmos DB' and armRegionName eq '$1'"
  local url="{{prices}}?\$filter=${filter// /%20}"
  for page in 1 2 3 4 5; do
    get "$out/prices/$1-$page.json" "prices for $1" "$url" --skip-authorization-header || return
    url=$(sed -n 's/\\u0026/\&/g; s/.*"NextPageLink": *"\(http[^"]*\)".*/\1/p' "$out/prices/$1-$page.json")
    [[ $url ]] || return
  done
}

only=
while getopts a: option; do [[ $option == a ]] && only=$OPTARG || exit 2; done
shift $((OPTIND - 1))
for tool in az zip; do command -v $tool >/dev/null || { echo "This needs $tool. Cloud Shell has it." >&2; exit 2; }; done
work=$(mktemp -d) || exit 2
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
out=$work/archive
mkdir -p "$out/prices" && : >"$out/failures.txt"

# From the start of last month but one to the last whole hour, so that each interval is one billed hour.
now=${RUSCOPE_NOW:-$(date +%s)}
end=$((now - now % 3600)) begin=$(month_start "$now")
for _ in 1 2; do begin=$(month_start $((begin - 1))); done

if (($#)); then printf '%s\n' "$@"; else ask subscriptions account list --query='[].id' --output tsv; fi |
  while IFS= read -r subscription; do
    echo "Looking in $subscription" >&2
    ask "accounts in $subscription" cosmosdb list --subscription="$subscription" --output tsv \
      --query="{{accounts}}"
  done | sort -u | grep -iF "${only:+/databaseAccounts/$only}"$'\t' >"$work/accounts"
total=$(grep -c . "$work/accounts") || { echo 'No Cosmos DB account was found. Try "az login".' >&2; exit 2; }

number=0
while IFS=$'\t' read -r id _ marks; do
  account=${id##*/}
  echo "[$((++number))/$total] $account" >&2
  collect
done <"$work/accounts"
for region in $(cut -f2 "$work/accounts" | tr 'A-Z,' 'a-z\n' | tr -cd 'a-z0-9\n' | sort -u); do start prices "$region"; done
wait

archive=ruscope-$(utc "$now" %F-%H%M).zip
(cd "$out" && zip -qrD ../all.zip .) && mv "$work/all.zip" "$archive" || exit 2
echo "Wrote $archive. Drop it on RU Scope. In Cloud Shell, fetch it with: download $archive"
[[ -s $out/failures.txt ]] || exit 0
echo 'These calls failed, so the archive lacks their part:'
cat "$out/failures.txt"
exit 1
