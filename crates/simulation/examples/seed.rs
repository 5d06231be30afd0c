//! Writes one seed's synthetic export to `FOLDER/files`, and the truth about it to `FOLDER/truth.txt`.

use std::{env, error::Error, fmt::Write, fs, path::Path};

use ruscope_simulation::{Case, Mode, Month, as_it_was, best_change, export};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [seed, folder] = &arguments[..] else { return Err("usage: seed SEED FOLDER".into()) };
    let (case, folder) = (Case::from_seed(seed.parse()?), Path::new(folder));
    fs::create_dir_all(folder.join("files"))?;
    // Two exports use the same names, so each file is numbered.
    for (at, file) in export(&case.account, &case.flaws).iter().enumerate() {
        fs::write(folder.join(format!("files/{at:02}-{}", file.name)), &file.text)?;
    }
    let truth = truth(&case)?;
    fs::write(folder.join("truth.txt"), &truth)?;
    print!("{truth}");
    Ok(())
}

fn truth(case: &Case) -> Result<String, std::fmt::Error> {
    let (account, today) = (&case.account, case.account.today());
    let month = Month::unchanged(account);
    let mut text = format!("{case}\nHour 0 is {}.\n", account.start);
    writeln!(text, "As it was: ${:.2} over {} hours.", as_it_was(account).total(), account.hours)?;
    writeln!(text, "From now on: ${:.2} a month.", month.bill().monthly())?;
    for (at, resource) in account.living() {
        let minimum = |mode| resource.minimum(mode, today, resource.highest_ever(today));
        let peaks = resource.partitions_today().iter().map(|it| (it.id, resource.peak(account, it).round()));
        writeln!(
            text,
            "  {}: ${:.2} before the free tier, from hours {:?}; {:.1}% throttled at worst; \
             minimums {} and {}; partition peaks {:?}",
            resource.name,
            month.cost_of(at),
            account.evidence(resource),
            month.throttled_share(at) * 100.0,
            minimum(Mode::Manual),
            minimum(Mode::Autoscale),
            peaks.collect::<Vec<_>>(),
        )?;
    }
    let best = best_change(account, |at| !account.is_serverless() && !case.is_clipped(at));
    let cost = Month::after(account, &best).bill().monthly();
    writeln!(text, "At best: ${cost:.2} a month, with {}.", best.describe(account))?;
    Ok(text)
}
