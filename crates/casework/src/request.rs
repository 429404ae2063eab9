//! What is asked of a comparison.

use unguise_corpus::Recording;
use unguise_evidence::VerbalScale;
use unguise_report::{Details, Estimator};

use crate::DisguiseChoice;

/// The recordings of a case, and the words that go around its result.
#[derive(Clone, Default)]
pub struct Request {
    pub questioned: Vec<Recording>,
    /// Those with no `speaker` are one person, named `suspect`.
    pub known: Vec<Recording>,
    pub disguise: DisguiseChoice,
    pub suspect_disguise: DisguiseChoice,
    pub estimator: Estimator,
    /// The examiner has found that each recording holds one speaker, whatever the check for a second voice says.
    pub one_speaker: bool,
    /// A machine may have imitated the suspect, so a population that cannot weigh that is refused.
    pub clone_possible: bool,
    /// An installed detector of clones is left out, as when findings that were made without one are replayed.
    pub without_detector: bool,
    /// The questioned recordings are one person's, or one person's for each `group` that they name.
    pub series: bool,
    pub details: Details,
    pub scale: VerbalScale,
}
