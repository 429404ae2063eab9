//! What can go wrong in an engine.

/// Why a model cannot be read, trained or run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Stored numbers are missing, misshapen or changed.
    #[error("{0}")]
    Model(String),
    /// The training data cannot support the model asked for.
    #[error("training cannot go on: {0}")]
    Training(String),
    /// The engine cannot represent this speech.
    #[error("{0}")]
    Speech(String),
    /// Cached training data cannot be read.
    #[error("the feature cache cannot be read: {0}")]
    Cache(#[from] std::io::Error),
}

pub type Result<T> = std::result::Result<T, Error>;
