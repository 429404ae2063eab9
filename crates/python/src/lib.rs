//! The native module of the Python package. `python/unguise` checks and shapes what goes in and comes out.

mod archive;
mod audio;
mod call;
mod evidence;
mod recording;
mod system;
mod validation;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::archive::{Grouping, audit, group};
    #[pymodule_export]
    use crate::audio::{features, formants, load_audio, pitch, simulate, speakers};
    #[pymodule_export]
    use crate::call::{UnguiseError, set_threads};
    #[pymodule_export]
    use crate::evidence::{Findings, apply_calibration, calibrate, compare, evaluate, validate};
    #[pymodule_export]
    use crate::recording::list_recordings;
    #[pymodule_export]
    use crate::system::{System, adapt, train, work};
    #[pymodule_export]
    use crate::validation::{ValidationDocument, validation_document};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The command line.
    #[pyfunction]
    fn main(py: Python, words: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| unguise::cli::main(words))
    }
}
