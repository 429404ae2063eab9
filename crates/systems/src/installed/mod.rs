//! Installed systems: finding, listing and installing them. An installation replaces its file whole or not at all.

pub mod clone_detector;
pub(crate) mod download;
pub mod segmentation;

use std::path::{Path, PathBuf};

use serde::Serialize;
use unguise_corpus::output::write_files;
use unguise_corpus::recording::Content;
use unguise_corpus::{Context, Digest, Error, Recording, Result};
use unguise_engines::Tensors;
use unguise_engines::campplus::read_checkpoint;
use unguise_engines::onnx::Export;

use crate::adapt::Adapted;
use crate::member::{Design, ONNX_ARRAY};
use crate::recipe::NetworkKind;
use crate::{Recipe, System, builtin};
pub use download::{Published, download};

pub const CAMPPLUS: &str = "campplus";
/// The name that an adapted network is installed under.
pub const ADAPTED: &str = "adapted";
const CAMPPLUS_CHECKPOINT: Published = Published {
    url: "https://www.modelscope.cn/api/v1/models/iic/speech_campplus_sv_zh_en_16k-common_advanced/repo?Revision=v1.0.0&FilePath=campplus_cn_en_common.pt",
    sha256: "92f29b94e6948786a26778c9e302525d185bb08c8b9f5252ed98776902840199",
    bytes: 28_044_640,
};
const CAMPPLUS_ORIGIN: &str =
    "3D-Speaker's Chinese and English data (speech_campplus_sv_zh_en_16k-common_advanced v1.0.0, Apache-2.0)";
/// The recipes that hold other toolkits' features.
const TOOLKITS: [&str; 2] = ["wespeaker", "3d-speaker"];
/// How to get the better engine.
pub const CAMPPLUS_HINT: &str = "the neural engine makes far fewer errors; get it with `unguise systems pull campplus`";

/// Where the system `name` is or would be installed, if that is a possible name.
fn place(name: &str, context: &Context) -> Option<PathBuf> {
    let plain = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    (plain && !name.eq_ignore_ascii_case(builtin::NAME)).then(|| context.systems.join(format!("{name}.system")))
}

fn installed(name: &str, context: &Context) -> Option<PathBuf> {
    place(name, context).filter(|path| path.exists())
}

/// Whether `name` is a system's name rather than a file's.
pub fn is_named(name: &str, context: &Context) -> bool {
    [builtin::NAME, CAMPPLUS].contains(&name) || installed(name, context).is_some()
}

pub fn has_campplus(context: &Context) -> bool {
    installed(CAMPPLUS, context).is_some()
}

/// The name of the default system.
pub fn best(context: &Context) -> &'static str {
    [ADAPTED, CAMPPLUS].into_iter().find(|name| installed(name, context).is_some()).unwrap_or(builtin::NAME)
}

/// `builtin`, an installed system, or a system file. With no name, the best that is installed.
pub fn find(name: Option<&str>, context: &Context) -> Result<System> {
    let name = name.unwrap_or(best(context));
    match installed(name, context) {
        Some(path) => {
            context.guard.reads(&path)?;
            Ok(System { name: name.into(), ..System::read(&path)? })
        }
        None if name == builtin::NAME => builtin::system(),
        None if Path::new(name).exists() => {
            context.permit(Path::new(name)).and_then(|()| System::read(Path::new(name)))
        }
        None if name == CAMPPLUS => {
            Err(Error::input(name, "is not installed\n  get it with `unguise systems pull campplus`"))
        }
        None => {
            Err(Error::input(name, "is neither a file nor an installed system\n  `unguise systems list` shows those"))
        }
    }
}

/// As [`find`], but with no name and `recordings` that are embeddings, the plain system for those.
pub fn find_for(recordings: &[Recording], name: Option<&str>, context: &Context) -> Result<System> {
    match (name, recordings.first().map(|first| &first.content)) {
        (None, Some(Content::Embedding(vector))) => System::for_embeddings(vector.len()),
        _ => find(name, context),
    }
}

#[derive(Debug, Serialize)]
pub struct Listed {
    pub name: String,
    /// Absent if it cannot be used.
    pub sha256: Option<Digest>,
    /// What it is, or what is wrong with it.
    pub description: String,
}

impl Listed {
    fn of(name: &str, system: Result<System>) -> Self {
        let sha256 = system.as_ref().ok().map(|system| system.sha256);
        Listed {
            name: name.into(),
            sha256,
            description: system.map_or_else(|error| error.to_string(), |system| system.descriptions().join("; ")),
        }
    }
}

/// The built-in system, then the installed ones.
pub fn names(context: &Context) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if context.systems.exists() {
        for entry in context.systems.read_dir().map_err(Error::io(&context.systems))? {
            names.extend(
                entry
                    .map_err(Error::io(&context.systems))?
                    .file_name()
                    .to_string_lossy()
                    .strip_suffix(".system")
                    .map(String::from),
            );
        }
    }
    names.sort();
    names.insert(0, builtin::NAME.into());
    Ok(names)
}

pub fn list(context: &Context) -> Result<Vec<Listed>> {
    Ok(names(context)?
        .iter()
        .map(|name| Listed::of(name, find(Some(name), context)))
        .chain(segmentation::listed(context))
        .chain(clone_detector::listed(context))
        .collect())
}

/// Stores the system file `bytes`, made from `source`, once it has been loaded from them.
fn install(name: &str, source: &Path, bytes: &[u8], target: &Path) -> Result<Listed> {
    let system = System::decode(&source.display().to_string(), bytes)?;
    write_files([(target, bytes)])?;
    Ok(Listed::of(name, Ok(system)))
}

/// The name under which a system with this hash stays installed once another has taken its `name`.
pub fn superseded(name: &str, sha256: &str) -> String {
    format!("{name}-{sha256:.8}")
}

/// Makes an adapted network the default, unless it got worse. An earlier one stays under another name, since findings
/// that were made with it need it.
pub fn install_adapted(adapted: &Adapted, context: &Context) -> Result<Listed> {
    if adapted.adaptation.assessment.got_worse() {
        let cause = "the network got worse on the speakers that were held out, so it was not installed";
        return Err(Error::Request(format!("{cause}\n  add speakers, and see that each `speaker` is one person")));
    }
    let target = place(ADAPTED, context).expect("the name is plain");
    let bytes = &adapted.trained.bytes;
    if target.exists() {
        let earlier = std::fs::read(&target).map_err(Error::io(&target))?;
        if earlier != *bytes {
            let name = superseded(ADAPTED, &Digest::of_bytes(&earlier).to_string());
            write_files([(place(&name, context).expect("the name is plain"), earlier)])?;
            context.monitor.note(&format!("the earlier adapted network stays installed as {name}"));
        }
    }
    install(ADAPTED, &target, bytes, &target)
}

fn install_campplus(source: &Path, checkpoint: &[u8], context: &Context) -> Result<Listed> {
    CAMPPLUS_CHECKPOINT
        .verify(checkpoint)
        .map_err(|cause| Error::input(source.display(), format!("is not the published CAM++ checkpoint: {cause}")))?;
    let design = Design { recipe: Recipe::find(CAMPPLUS)?, training: CAMPPLUS_ORIGIN.into() };
    let bytes = System::encode(vec![(design, read_checkpoint(checkpoint)?)]);
    install(CAMPPLUS, source, &bytes, &place(CAMPPLUS, context).expect("the name is plain"))
}

/// Downloads and installs CAM++, from its official source or from a `mirror` of the same bytes.
pub fn pull(name: &str, mirror: Option<&str>, context: &Context) -> Result<Listed> {
    if name == segmentation::NAME {
        return segmentation::pull(mirror, context);
    }
    if name != CAMPPLUS {
        return Err(Error::input(
            name,
            "cannot be pulled; only `campplus` and `segmentation` can\n  `unguise systems import` installs a file",
        ));
    }
    let published = Published { url: mirror.unwrap_or(CAMPPLUS_CHECKPOINT.url), ..CAMPPLUS_CHECKPOINT };
    let partial = context.systems.join("campplus.download");
    let listed = install_campplus(&partial, &download(&published, &partial, context)?, context)?;
    std::fs::remove_file(&partial).map_err(Error::io(&partial))?;
    segmentation::bring_along(mirror, context);
    Ok(listed)
}

/// The recipe of an ONNX network: the one named, or that of its toolkit, at the rate that the network declares.
fn onnx_recipe(path: &Path, bytes: &[u8], recipe: Option<&str>, context: &Context) -> Result<Recipe> {
    let export = Export::read(bytes).map_err(|cause| Error::input(path.display(), cause))?;
    let unknown = "is not a speaker network from WeSpeaker or 3D-Speaker\n  if it is one from elsewhere, give its features with --recipe";
    let toolkit = export.toolkit.as_deref().filter(|toolkit| TOOLKITS.contains(toolkit));
    let name = recipe.or(toolkit).ok_or_else(|| Error::input(path.display(), unknown))?;
    let mut recipe = Recipe::find(name)?;
    if recipe.network != Some(NetworkKind::Onnx) {
        return Err(Error::input(name, "is no recipe for an ONNX network\n  it needs the line network = \"onnx\""));
    }
    let front_end = &mut recipe.front_end;
    let rate_hz = export.rate_hz.unwrap_or(front_end.rate_hz);
    if TOOLKITS.contains(&name) {
        front_end.rate_hz = rate_hz;
        front_end.unit_scale = export.unit_scale.unwrap_or(front_end.unit_scale);
    } else if rate_hz != front_end.rate_hz {
        let cause = format!("has rate_hz = {}, and the network takes {rate_hz} Hz", front_end.rate_hz);
        return Err(Error::input(name, cause));
    }
    let unusable =
        |cause| Error::input(path.display(), format!("declares {rate_hz} Hz, which cannot be used: {cause}"));
    recipe.check().map_err(unusable)?;
    context.monitor.note(&format!("using the features of the recipe {name}, at {rate_hz} Hz"));
    Ok(recipe)
}

/// Installs a file under `name`: the CAM++ checkpoint as `campplus`, a `.system` file, or an ONNX network.
pub fn import(name: &str, path: &Path, recipe: Option<&str>, force: bool, context: &Context) -> Result<Listed> {
    let target = place(name, context)
        .ok_or_else(|| Error::input(name, "cannot name a system; use letters, digits, - and _, and not `builtin`"))?;
    context.permit(path)?;
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    let is_system = path.extension().is_some_and(|extension| extension == "system");
    let is_campplus = name.eq_ignore_ascii_case(CAMPPLUS);
    if recipe.is_some() && (is_campplus || is_system) {
        return Err(Error::input(path.display(), "has its own recipe; --recipe is for ONNX networks"));
    }
    if name == segmentation::NAME && recipe.is_none() && !is_system {
        return segmentation::install(path, &bytes, context);
    }
    if name == clone_detector::NAME && recipe.is_none() && !is_system {
        return clone_detector::install(path, &bytes, force, context);
    }
    if is_campplus {
        return install_campplus(path, &bytes, context);
    }
    context.guard.claim_file(&target, force)?;
    if is_system {
        return install(name, path, &bytes, &target);
    }
    let training = format!("data unknown here (imported with SHA-256 {})", Digest::of_bytes(&bytes));
    let design = Design { recipe: onnx_recipe(path, &bytes, recipe, context)?, training };
    let mut tensors = Tensors::default();
    tensors.put_bytes(ONNX_ARRAY, &bytes);
    install(name, path, &System::encode(vec![(design, tensors)]), &target)
}
