//! Zip archives and gzip, and what a fault inside one costs.

use ruscope_import::{ImportedEstate, Importer, Onto, Outcome, Problem, limits};
use serde_json::json;

use crate::{
    estates::{Named, account, attempt, bare, import, names, renamed, settings},
    files::{self, File, gzip, zip},
};

fn two_and(more: &[(&str, File)]) -> Vec<Named> {
    let more = more.iter().map(|(name, file)| (name.to_string(), file.clone()));
    [account("east", 1_000), account("west", 2_000), more.collect()].concat()
}

fn unzip(bytes: File) -> ImportedEstate {
    import(&[("all.zip".into(), bytes)])
}

fn refusal(bytes: &[u8]) -> Problem {
    Importer::default().read("all.zip", bytes).unwrap_err()
}

/// The file and account of each note with these words.
fn noted<'a>(imported: &'a ImportedEstate, words: &str) -> Vec<(Option<&'a str>, Option<&'a str>)> {
    let notes = imported.notes.iter().filter(|note| note.text.contains(words));
    notes.map(|note| (note.file.as_deref(), note.account.as_deref())).collect()
}

/// Writes another figure at `offset` in the last entry of the central directory.
fn misstate(mut archive: File, offset: usize, figure: u32) -> File {
    let at = memchr::memmem::rfind(&archive, b"PK\x01\x02").unwrap() + offset;
    archive[at..at + 4].copy_from_slice(&figure.to_le_bytes());
    archive
}

const CHECKSUM: usize = 16;
const SIZE: usize = 24;

#[test]
fn archives_are_read_as_their_tools_write_them() {
    for tool in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/archives")).unwrap() {
        let path = tool.unwrap().path();
        let imported = unzip(std::fs::read(&path).unwrap());
        assert_eq!(settings(&imported.estate), [[1_000], [2_000]], "{path:?}");
        assert_eq!(imported.understood[0].file, "sub/grüppe/east/account.json", "{path:?}");
        assert_eq!(imported.notes, [], "{path:?}");
    }
}

#[test]
fn backslashes_litter_and_inner_wrappings_make_no_difference() {
    let (plain, litter) = (two_and(&[]), b"\0\x05\x16\x07".to_vec());
    let mut windows: Vec<_> = plain.iter().map(|(name, it)| (name.replace('/', "\\"), it.clone())).collect();
    windows.extend(
        ["__MACOSX/east/._load.json", "east/.DS_Store", "west\\"].map(|it| (it.into(), litter.clone())),
    );
    let gzipped: Vec<_> = plain.iter().map(|(name, it)| (format!("{name}.gz"), gzip(it))).collect();
    let expected = unzip(zip(&plain));
    assert_eq!(bare(&expected.estate), bare(&import(&plain).estate));
    for archive in [zip(&windows), zip(&gzipped), gzip(&zip(&plain)), zip(&[("inner.zip", zip(&plain))])] {
        let imported = unzip(archive);
        assert_eq!((&imported.estate, &imported.notes), (&expected.estate, &expected.notes));
    }
}

#[test]
fn gzip_is_read_in_any_pieces_and_members_and_refused_if_cut_short() {
    let (name, text) = &account("east", 1_000)[1];
    let members = [gzip(&text[..20]), gzip(&text[20..])].concat();
    let answers = serde_json::from_value(json!({ "region": "eastus2" })).unwrap();
    for size in [1, 3, 1_000] {
        let mut importer = Importer::default();
        importer.begin(&format!("{name}.gz"), None).unwrap();
        members.chunks(size).for_each(|chunk| importer.push(chunk).unwrap());
        importer.end().unwrap();
        let Outcome::Done(imported) = importer.resolve(&answers, None).unwrap() else { panic!() };
        assert_eq!(
            (imported.scenario.resources[0].setting().rus.0, &imported.understood[0].file),
            (1_000, name)
        );
    }
    let whole = gzip(text);
    for length in 4..whole.len() {
        assert!(refusal(&whole[..length]).message.contains("cut short"), "{length}");
    }
}

#[test]
fn a_damaged_file_costs_only_its_own_figures() {
    let carts = renamed(&files::throughput("db/containers/carts", json!({ "throughput": 700 })), "west");
    let with = |file: &[u8]| zip(&two_and(&[("west/carts.json", file.into())]));
    assert_eq!(settings(&unzip(with(&carts)).estate), [vec![1_000], vec![700, 2_000]]);
    let sound = unzip(zip(&two_and(&[]))).estate;
    let wrong = |offset, figure| misstate(with(&carts), offset, figure);
    for archive in
        [with(&carts[..50]), with(b"%PDF-1.7"), wrong(CHECKSUM, 1), wrong(SIZE, 10), wrong(SIZE, 9_999)]
    {
        let imported = unzip(archive);
        assert_eq!(imported.estate, sound);
        assert_eq!(noted(&imported, "left out"), [(Some("west/carts.json"), Some("west"))]);
    }
}

#[test]
fn a_damaged_file_by_itself_is_refused_unless_there_are_several_accounts() {
    let damaged = [("cut.json".to_string(), b"{\"value\":[".to_vec())];
    let problem =
        attempt(&[&account("east", 1_000)[..], &damaged].concat(), json!({}), Onto::Nothing).unwrap_err();
    assert_eq!(problem.file.as_deref(), Some("cut.json"));
    let imported = import(&[&two_and(&[])[..], &damaged].concat());
    assert_eq!(noted(&imported, "cut short"), [(Some("cut.json"), None)]);
    let only = attempt(&[("all.zip".into(), zip(&damaged))], json!({}), Onto::Nothing).unwrap_err();
    assert!(only.message.contains("cut short"), "{only}");
}

#[test]
fn a_doubtful_container_or_account_costs_only_its_own_figures() {
    let unset = renamed(&files::normalized(&[("databasename=db,collectionname=carts", &[5.0])]), "west");
    let vast = files::hourly("DataUsage", "maximum", &[("databasename=db,collectionname=carts", &[9e17])]);
    let set = files::throughput("db/containers/carts", json!({ "throughput": 700 }));
    let vast = renamed(&[vast, set].concat(), "west");
    for file in [unset, vast] {
        let imported = unzip(zip(&two_and(&[("west/carts.json", file)])));
        assert_eq!(settings(&imported.estate), [[1_000], [2_000]]);
        assert!(imported.notes.iter().any(|it| it.text.starts_with("carts") && it.text.contains("left out")));
        assert_eq!(noted(&imported, "left out"), [(None, Some("west"))]);
    }
    let impossible = files::account(&["East US 2", "West US"], json!({ "capacityMode": "Serverless" }));
    let totals = files::hourly("TotalRequestUnits", "total", &[("collectionname=a", &[5.0, 6.0])]);
    let imported = unzip(zip(&two_and(&[("shop/account.json", impossible), ("shop/totals.json", totals)])));
    assert_eq!(names(&imported.estate), ["east", "west"]);
    assert_eq!(noted(&imported, "This account was left out"), [(None, Some("shop"))]);
}

#[test]
fn an_account_without_containers_adds_nothing_to_the_total() {
    let imported = unzip(zip(&two_and(&[("shop/account.json", files::account(&["West US"], json!({})))])));
    assert_eq!(names(&imported.estate), ["east", "west"]);
    assert_eq!(noted(&imported, "found no container"), [(None, Some("shop"))]);
}

#[test]
fn each_failure_of_the_collector_is_a_note_about_its_account() {
    let failures =
        "\u{feff}west: throughput of east/carts: (Forbidden)\r\n\r\nprices for eastus2: timed out\r\n";
    let imported = unzip(zip(&two_and(&[("failures.txt", failures.into())])));
    assert_eq!(noted(&imported, "(Forbidden)"), [(Some("failures.txt"), Some("west"))]);
    assert_eq!(noted(&imported, "timed out"), [(Some("failures.txt"), None)]);
    assert_eq!(unzip(zip(&two_and(&[("failures.txt", Vec::new())]))).notes.len() + 2, imported.notes.len());
}

#[test]
fn what_unpacks_past_a_limit_is_refused() {
    let stating = |size| misstate(zip(&two_and(&[])), SIZE, size);
    assert!(Importer::default().read("all.zip", &stating(60 << 20)).is_ok());
    let mut best = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    std::io::Write::write_all(&mut best, &vec![b' '; 1 << 20]).unwrap();
    let blank = best.finish().unwrap().repeat(70);
    for bytes in [stating(65 << 20), blank.clone(), zip(&[("blank.gz", blank)])] {
        let problem = refusal(&bytes);
        assert!(problem.message.contains("400 times its size") && problem.ends_import, "{problem}");
    }
    let mut importer = Importer::default();
    importer.begin("all.zip", Some(limits::ARCHIVE_BYTES + 1)).unwrap();
    assert!(importer.push(b"PK\x03\x04").unwrap_err().message.contains("1,024 MB"));

    let mut many = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for at in 0..=limits::ALL_FILES {
        many.add_directory(at.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
    }
    assert!(refusal(&many.finish().unwrap().into_inner()).message.contains("100,000 entries"));

    let nested = (0..3).fold(zip(&two_and(&[])), |inner, _| zip(&[("inner.zip", inner)]));
    let problem = attempt(&[("all.zip".into(), nested)], json!({}), Onto::Nothing).unwrap_err();
    assert!(problem.message.contains("nested"), "{problem}");
}
