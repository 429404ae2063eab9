//! The files that a comparison leaves.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use unguise_corpus::output::{drafts, publish};
use unguise_corpus::{Context, Digest, Error, Recording, Result};
use unguise_features::restore;
use unguise_formats::table::{csv_bytes, text_cell};
use unguise_report::{Exhibit, FEW_PAIRS, Findings, Outcome, Selection};

use super::read::read_findings;
use super::seal;

const COLUMNS: [&str; 15] = [
    "questioned",
    "suspect",
    "log10_lr",
    "log10_lr_unbounded",
    "disguise",
    "refusal",
    "log10_lr_low",
    "log10_lr_high",
    "verbal",
    "channel",
    "start",
    "end",
    "suspect_disguise",
    "log10_lr_person",
    "log10_lr_clone",
];

/// The bytes of `lrs.csv`.
pub fn table(findings: &Findings) -> Vec<u8> {
    let rows = findings.results().into_iter().map(|comparison| {
        let exhibit = findings.series.is_none().then(|| &findings.questioned[comparison.questioned]);
        let name = exhibit.map_or_else(|| findings.questioned_name(comparison), |exhibit| exhibit.name.clone());
        let (ratios, refusal, verbal) = match &comparison.outcome {
            Outcome::Weighed { evidence, verbal, .. } => {
                let [low, high] = evidence.interval.map_or([None; 2], |ends| ends.map(Some));
                let ratios = [Some(evidence.log10_lr), Some(evidence.log10_lr_unbounded), low, high];
                let ratios = ratios.map(|ratio| ratio.map(|ratio| format!("{:.6}", ratio.log10())).unwrap_or_default());
                (ratios, String::new(), verbal.as_str())
            }
            Outcome::Refused { refusal } => (Default::default(), refusal.to_string(), ""),
        };
        let [disguise, suspect_disguise] = comparison
            .hypotheses()
            .first()
            .map_or(Default::default(), |first| [first.disguise.clone(), first.suspect_disguise.clone()]);
        let [lr, unbounded, low, high] = ratios;
        let [person, clone] = comparison
            .ratios
            .as_ref()
            .map_or(Default::default(), |both| both.log10_lrs().map(|ratio| format!("{:.6}", ratio.log10())));
        let text = |text: &str| text_cell(text).into_owned();
        let [channel, start, end] = exhibit.map_or(Default::default(), |exhibit| {
            [exhibit.channel as f64, exhibit.start_s, exhibit.end_s()].map(|x| x.to_string())
        });
        let suspect = text(&findings.suspects[comparison.suspect].name);
        [
            text(&name),
            suspect,
            lr,
            unbounded,
            disguise,
            text(&refusal),
            low,
            high,
            text(verbal),
            channel,
            start,
            end,
            suspect_disguise,
            person,
            clone,
        ]
    });
    csv_bytes(COLUMNS, rows)
}

/// The first piece of an exhibit, shifted by `semitones`, as a WAV file.
fn restored(exhibit: &Exhibit, semitones: f64, context: &Context) -> Result<Vec<u8>> {
    let Selection { start_s, end_s, regions_s, .. } = exhibit.selection.clone();
    let recording = Recording {
        channel: Some(exhibit.channel),
        start_s,
        end_s,
        regions_s,
        ..Recording::file(exhibit.path.as_ref())
    };
    let mut bytes = Vec::new();
    recording.stream(context, |piece| {
        bytes = restore(&piece, (2.0 * semitones) as i8).to_wav();
        Ok(false)
    })?;
    Ok(bytes)
}

/// For a few pairs, the name and the bytes of each side whose most probable disguise a shift undid.
fn restored_files(findings: &Findings, context: &Context) -> Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for (pair, number) in findings.comparisons.iter().zip(1..).filter(|_| findings.comparisons.len() <= FEW_PAIRS) {
        let Some(first) = pair.hypotheses().first() else { continue };
        let sides = [
            ("restored", &findings.questioned[pair.questioned], first.restored_semitones),
            ("restored-suspect", &findings.suspects[pair.suspect].recordings[0], first.suspect_restored_semitones),
        ];
        for (name, exhibit, semitones) in sides {
            if let Some(semitones) = semitones.filter(|_| !exhibit.path.is_empty()) {
                files.push((format!("{name}-{number}.wav"), restored(exhibit, semitones, context)?));
            }
        }
    }
    Ok(files)
}

/// Where each file of the `findings` lies as seen from their `folder`, which stays true when both move together.
fn places(findings: &Findings, folder: &Path) -> Result<BTreeMap<String, String>> {
    let folder = std::fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(Error::io(folder))?;
    let paths = findings
        .files()
        .map(|file| Path::new(file.0))
        .chain(findings.population.path.as_deref().map(Path::new))
        .chain(Some(Path::new(&findings.system.name)).filter(|path| path.is_file()));
    let mut folders = HashMap::new();
    let place = |path: &Path| {
        let own = folders
            .entry(path.parent()?.to_owned())
            .or_insert_with_key(|own| pathdiff::diff_paths(Path::new(".").join(own).canonicalize().ok()?, &folder));
        Some((path.to_str()?.to_owned(), own.as_ref()?.join(path.file_name()?).to_str()?.replace('\\', "/")))
    };
    Ok(paths.filter_map(place).collect())
}

/// The restored recordings that an earlier run left in `folder`, as it wrote them.
fn earlier_audio(folder: &Path) -> Vec<PathBuf> {
    let audio = read_findings(&folder.join("findings.json")).map(|earlier| earlier.audio).unwrap_or_default();
    let own = |(name, sha256): (String, String)| {
        let path = folder.join(Path::new(&name).file_name()?);
        (Digest::of_file(&path).ok()?.to_string() == sha256).then_some(path)
    };
    audio.into_iter().filter_map(own).collect()
}

/// Writes `report.html`, `findings.json`, `lrs.csv` and any restored recordings into `folder`.
pub fn write(findings: &mut Findings, folder: &Path, context: &Context) -> Result<()> {
    let audio = restored_files(findings, context)?;
    findings.audio = audio.iter().map(|(name, bytes)| (name.clone(), Digest::of_bytes(bytes).to_string())).collect();
    findings.places = places(findings, folder)?;
    findings.phrases = findings.all_phrases();
    let findings = &*findings;
    let (report, (json, table)) =
        rayon::join(|| unguise_report::render(findings), || (seal::bytes(findings), table(findings)));
    let named =
        [("findings.json".into(), json), ("lrs.csv".into(), table), ("report.html".into(), report.into_bytes())];
    let files = Vec::from_iter(named.into_iter().chain(audio).map(|(name, bytes)| (folder.join(name), bytes)));
    publish(drafts(files)?, earlier_audio(folder), context)
}
