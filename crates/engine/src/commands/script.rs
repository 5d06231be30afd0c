//! Steps as one script that applies them or rolls them back.

use alloc::format;

use super::{Shell, Step};
use crate::prelude::*;
use crate::words::script as words;

/// One account's steps, each way.
pub struct Part {
    pub heading: Phrase,
    pub subscription: Option<String>,
    pub apply: Vec<Step>,
    pub roll_back: Vec<Step>,
}

/// `@APPLY@` stops at the first failure. `@ROLLBACK@` goes on, since it may follow a run that stopped part way.
const BASH: &str = r#"set -u
failed=0

apply() {
  set -e
@APPLY@}

rollback() {
  trap 'failed=1' ERR
@ROLLBACK@  return "$failed"
}

case "${1-}" in
  apply) apply ;;
  rollback) rollback ;;
  *) echo "Usage: bash $0 apply|rollback" >&2; exit 2 ;;
esac
"#;

const POWERSHELL: &str = r#"param([Parameter(Mandatory)][ValidateSet('apply', 'rollback')][string]$Action)

function Invoke-Apply {
  $ErrorActionPreference = 'Stop'
@APPLY@}

function Invoke-Rollback {
  $ErrorActionPreference = 'Continue'
@ROLLBACK@}

if ($Action -eq 'apply') { Invoke-Apply } else { Invoke-Rollback }
"#;

pub fn write(shell: Shell, heading: Phrase, parts: &[Part]) -> String {
    // Without the byte order mark, Windows PowerShell can read part of a name as a closing quote.
    let (first, frame) =
        if shell == Shell::Bash { ("#!/usr/bin/env bash\n", BASH) } else { ("\u{feff}", POWERSHELL) };
    let mut text = String::from(first);
    for line in [heading].into_iter().chain(words::how_to_run()) {
        text += &format!("# {line}\n");
    }
    for piece in frame.split('@') {
        match piece {
            "APPLY" => parts.iter().for_each(|part| section(&mut text, shell, part, &part.apply)),
            "ROLLBACK" => {
                parts.iter().rev().for_each(|part| section(&mut text, shell, part, &part.roll_back))
            }
            fixed => text += fixed,
        }
    }
    text
}

fn section(text: &mut String, shell: Shell, part: &Part, steps: &[Step]) {
    let (print, ask) = if shell == Shell::Bash {
        ("printf '%s\\n'", "read -r -p")
    } else {
        ("Write-Host", "$null = Read-Host")
    };
    let quoted = |phrase: &Phrase| shell.quote(&format!("{phrase}"));
    *text += &format!("\n  {print} {}\n", quoted(&part.heading));
    // The Azure CLI takes it with each command, which leaves the user's default alone.
    let mut scope = String::new();
    match (shell, part.subscription.as_ref().map(|id| shell.quote(id))) {
        (Shell::Bash, Some(id)) => scope = format!(" --subscription={id}"),
        (_, Some(id)) => {
            *text += &format!("  $null = Set-AzContext -Subscription {id} -Scope Process -ErrorAction Stop\n")
        }
        (_, None) => {}
    }
    for Step { reason, command, waits } in steps {
        let line = command.as_ref().map(|it| match shell {
            Shell::Bash if it.az.starts_with("az cosmosdb") => [&it.az[..], &scope].concat(),
            Shell::Bash => it.az.clone(),
            Shell::PowerShell => it.powershell.clone(),
        });
        *text += &match &line {
            Some(line) if has_blank(line) => {
                format!("  {print} {}\n  # {line}\n", quoted(&reason.text.clone().then([words::fill_in()])))
            }
            Some(line) if !waits => format!("  # {}\n  {line}\n", reason.text),
            Some(line) => format!("  {print} {}\n  {line}\n", quoted(&reason.text)),
            None => format!("  {print} {}\n", quoted(&reason.text)),
        };
        if *waits && line.is_none_or(|line| !has_blank(&line)) {
            *text += &format!("  {ask} {}\n", quoted(&words::go_on()));
        }
    }
}

/// Whether a command has a `<name>` that the owner must supply.
fn has_blank(line: &str) -> bool {
    line.contains("'<") || line.contains("'/<")
}
