//! Manifests: one recording a row, with `path` relative to the manifest.

use std::collections::HashMap;
use std::path::Path;

use super::{Recording, canonical};
use crate::table::Table;
use crate::text::read_text;
use crate::{Error, Result};

pub fn list(path: &Path) -> Result<Vec<Recording>> {
    let text = read_text(path)?;
    let table = Table::parse(path, &text, &["path"])
        .ok_or_else(|| Error::input(path.display(), "has no header row with a `path` column"))??;
    let (folder, path_column) =
        (path.parent().unwrap_or(Path::new("")), table.column("path").expect("the header has it"));
    let (mut recordings, mut spellings) = (Vec::new(), HashMap::new());
    table.for_each(|row| {
        let name = row.filled(path_column)?;
        let mut recording = Recording {
            name: name.into(),
            path: folder.join(name.replace('\\', "/")),
            origin: Some(row.place()),
            ..Default::default()
        };
        for (index, column) in table.columns.iter().enumerate() {
            let cell = row.cell(index);
            match column.as_str() {
                "path" | "" => {}
                "speaker" => {
                    // Two spellings of one name would count as two people, and their trials as different speakers'.
                    let first: &String = spellings.entry(cell.to_lowercase()).or_insert_with(|| cell.to_owned());
                    if first != row.filled(index)? {
                        return Err(row.error(format!("speaker {cell:?} differs from {first:?} only in letter case")));
                    }
                    recording.labels.insert(column.clone(), cell.into());
                }
                _ if cell.is_empty() => {}
                "start" => recording.start_s = Some(row.number(index)?),
                "end" => recording.end_s = Some(row.number(index)?),
                "channel" => {
                    let number = row.number(index).ok().filter(|number| *number >= 1.0 && number.fract() == 0.0);
                    let cause = || row.error(format!("`channel` is {cell:?}, and must be a track's number, from 1"));
                    recording.channel = Some(number.ok_or_else(cause)? as usize);
                }
                "annotation" => {
                    return Err(row.error("annotation files are not read\n  give the region in `start` and `end`"));
                }
                "sex" if ["unknown", "u", "n/a", "na", "?", "-"].contains(&cell.to_lowercase().as_str()) => {}
                "sex" => drop(recording.labels.insert(column.clone(), canonical(column, cell))),
                _ => drop(recording.labels.insert(column.clone(), cell.into())),
            }
        }
        recordings.push(recording);
        Ok(())
    })?;
    Ok(recordings)
}
