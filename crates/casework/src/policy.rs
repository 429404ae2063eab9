//! Every chosen number that can move a likelihood ratio, with its reason. Findings record both.

use std::collections::BTreeMap;

use unguise_corpus::Joining;
use unguise_evidence::sources::Floors;
use unguise_report::Choice;
use unguise_systems::screening::Rules;

/// Makes the fields, their values for casework, and the record of their reasons, from one list.
macro_rules! policy {
    ($($(#[doc = $reason:literal])+ $name:ident: $kind:ty = $value:expr,)*) => {
        /// The default is the one for casework.
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        pub struct Policy {
            $($(#[doc = $reason])+ pub $name: $kind,)*
        }

        impl Default for Policy {
            fn default() -> Self {
                Policy { $($name: $value,)* }
            }
        }

        impl Policy {
            /// Each value and its reason, by name.
            pub fn record(&self) -> BTreeMap<String, Choice> {
                let choice = |value, reason: &str| Choice { value, reason: reason.trim().into() };
                [$((stringify!($name).into(), choice(serde_json::json!(self.$name), concat!($($reason),+))),)*].into()
            }
        }
    };
}

policy! {
    // Admitting.

    /// Less speech than this holds too few sounds to stand for a voice, and is refused.
    min_speech_s: f64 = 3.0,
    /// Noisier speech than this lies too far below the noise levels that calibrations are made for, and is refused.
    min_snr_db: f64 = 6.0,
    /// A declared sex or language must be that of this share of the population, or it stands for other people.
    min_label_share: f64 = 0.25,
    /// Fewer speakers with same-speaker trials cannot show how a voice varies, or bound a ratio usefully.
    min_speakers: usize = 15,
    /// Recordings too short to stand alone are joined up to the length of a typical call.
    joined_s: f64 = 8.0,
    /// They are joined only up to this share of all of them, since a same-speaker trial needs two takes.
    joined_share: f64 = 0.4,
    /// A recording with less speech than a syllable or two is left out.
    scrap_s: f64 = 0.3,
    /// Whether two recordings have one voice is judged beside each one's scores against this nearest share of others.
    level_share: f64 = 0.25,
    /// One recording in so many is expected to be another person's. That is more than lists hold, since a stray that
    /// is missed costs more than a sound recording that is left out.
    recordings_to_a_stray: f64 = 20.0,
    /// A suspect whose recordings have no majority is refused only if two voices are this much more probable than one.
    two_suspects_odds: f64 = 100.0,

    // Describing.

    /// The population is brought to the conditions of the case. A study of the 2004 paper uses it as recorded.
    matches_conditions: bool = true,
    /// The signal-to-noise ratios that calibrations are made for. A side gets the next noisier one, never an easier.
    noise_levels_db: &'static [u8] = &[6, 10, 16, 22, 28],
    /// From this ratio on, noise no longer changes the scores, and none is added.
    clean_db: f64 = 33.0,
    /// The durations that calibrations are made for. Scores change with the logarithm of the duration. A side gets
    /// the next shorter one.
    durations_s: &'static [u16] = &[3, 5, 7, 10, 14, 20, 30, 45, 85, 160],
    /// A disguise, a room or a background multiplies the work and costs more than mild noise does. So with one of them
    /// there are only these ratios.
    coarse_noise_levels_db: &'static [u8] = &[6, 10, 16, 22],
    /// With a disguise, a room or a background there are, for the same reason, only these durations.
    coarse_durations_s: &'static [u16] = &[3, 5, 7, 14, 30],
    /// The reverberation times that calibrations are made for. A side gets the next longer one.
    decays_ms: &'static [u16] = &[450, 650, 900, 1_300, 2_000],
    /// Less reverberation than this is found in most recordings that were made close to the mouth, and none is added.
    dry_s: f64 = 0.3,
    /// A background with more structure than this is no plain noise, and is itself added to the population. Under it,
    /// pink noise stands for every colour, since the ratio is measured band by band.
    plain_noise_structure: f64 = 0.1,
    /// A background that lies further below the speech than this hardly shows what it is.
    faint_background_db: f64 = 22.0,
    /// Most voices are undisguised. The other kinds share the rest of the chance.
    normal_voice_prior: f64 = 0.6,
    /// Screening learnt mostly from simulation and is too sure of itself elsewhere, so its log-likelihoods are scaled.
    screening_temper: f64 = 0.8,
    /// Round figures for the speaking pitch of men and of women.
    typical_f0_hz: [f64; 2] = [115.0, 200.0],
    /// People who really raise their voice sound less changed to screening than a simulation does. So this far above
    /// the typical pitch, every voice that keeps the pitch begins to grow less likely.
    usual_semitones: f64 = 3.0,
    /// It falls off as a Gaussian of this deviation, which is about that of speakers' own pitches.
    rise_deviation_semitones: f64 = 2.0,
    /// A declared sex can be wrong, so screening never rules the other out.
    wrong_sex_chance: f64 = 0.001,
    /// Each pair of voices needs a calibration, so pairs less probable than this are not weighed.
    min_voice_probability: f64 = 0.05,
    /// The ordinary simulation rises no further. A higher voice is a shout or a falsetto, with its own calibration.
    extreme_semitones: f64 = 14.0,
    /// So is a raised voice that is more likely strained than not.
    extreme_strain: f64 = 0.5,

    // The reference trials.

    /// A take is cut to a duration only if it is this much longer, since a smaller cut would not show.
    cut_above: f64 = 1.25,
    /// Takes of one day are enrolled together until they have this share of the suspect's duration.
    enrolled_share: f64 = 0.8,
    /// With this many speakers, a population's covariance would count as much as a sphere. Fewer estimate it poorly.
    sphere_speakers: f64 = 150.0,
    /// No population is so like the case that its covariance should count for more than this.
    max_covariance_weight: f64 = 0.5,
    /// Atypicality is judged by this nearest share of the population, since any voice is far from most others.
    nearest_share: f64 = 0.15,
    /// A second engine joins only if it raises the separation of the trials by this factor, which chance rarely does.
    fusion_gain: f64 = 1.03,

    // Calibrating.

    /// Each class counts this share of one speaker for the other, which keeps the fit to separable scores finite.
    regularisation_speakers: f64 = 0.03,
    /// The chance that a population which an examiner chose does not fit, before the case is looked at.
    mismatch_prior: f64 = 0.25,
    /// The same for the generic population, and for a shout, whose simulation is unlike any real one.
    unfit_prior: f64 = 0.95,
    /// The same for a Gaussian engine, which takes a shared room or text for a shared voice without looking atypical.
    gaussian_mismatch_prior: f64 = 0.5,
    /// The same for a Gaussian engine under a human disguise, where a shared text raises the scores as far as a
    /// shared voice does.
    gaussian_prior: f64 = 0.95,
    /// The chance that a disguise which people can make themselves was made so, and not by software.
    real_voice_prior: f64 = 0.5,
    /// The chance that what passes for a voice changer is, or hides, a person's own change of voice.
    real_behind_changer_prior: f64 = 0.1,
    /// The allowance for real voices covers each of 78 actors, so the next person may be the one in 79 unlike all.
    unknown_change_prior: f64 = 1.0 / 79.0,
    /// The 2004 estimator: no between-source component is narrower than this share of the deviation of all the
    /// scores, which for fifty is Silverman's bandwidth.
    between_source_floor: f64 = 0.5,
    /// The 2004 estimator: the suspect's scores vary at least as impostors' do, which after Z-normalisation is 1.
    within_source_floor: f64 = 1.0,
    /// The 2004 estimator: nor do they vary by less than this share of their predicted mean, itself uncertain.
    within_source_share: f64 = 0.3,
    /// The 2004 estimator: the paper's own ceiling on a log10 ratio.
    sources_max_log10: f64 = 5.0,
    /// The 2004 estimator: the models bootstrapped on a suspect's speech, which leave each quarter out twice.
    bootstrapped_models: u64 = 8,

    // Clones.

    /// How far below the speech the noise of real speech and of clones is put in every band. Each hides more of the
    /// recording chain than the one before, and more of the voice, so the first is taken at which the pauses tell nothing.
    clone_floors_db: &'static [u8] = &[30, 24, 18, 12],
    /// A cue with a higher equal error rate than this, halfway to chance, cannot carry a ratio of 10, and a few dozen
    /// speakers can hardly tell it from none.
    telling_eer: f64 = 0.25,
    /// What is left of a recording chain shows in the speech somewhat more than in the pauses. So clones count as
    /// distinct only if the voice's equal error rate is under this share of the pauses'.
    distinct_share: f64 = 0.4,

    // Weighing.

    /// A pair further than this from the population, in its deviations, is outside what it can speak for.
    max_atypicality: f64 = 4.5,
    /// A pair is refused unless voices of this probability can be weighed, since the rest count as a ratio of 1.
    min_weighed_probability: f64 = 0.1,
    /// A mixture of voices is validated with each true voice's share rounded to one in so many, so that cases with
    /// nearly the same screening share a validation.
    share_steps: u8 = 4,
    /// A series is refused if one call speaks this strongly for the suspect and another as strongly against. Fewer
    /// than one in so many of the suspect's own calls can.
    discord_ratio: f64 = 20.0,
    /// A side with this many times the speech of the population's is told so, since its ratio may be understated.
    speech_shortfall: f64 = 2.0,
    /// Up to this many pairs get a sensitivity table, which moves no ratio. More would not be read.
    sensitivity_pairs: usize = unguise_report::FEW_PAIRS,
}

impl Policy {
    /// How much a cohort's own covariance counts, when a `count` of voices shows it.
    pub(crate) fn covariance_weight(&self, count: f64) -> f64 {
        (count / (count + self.sphere_speakers)).min(self.max_covariance_weight)
    }

    /// For the 2004 paper's experiment, never for cases: the population is used as recorded, and no pair is set aside.
    pub fn study() -> Self {
        Policy {
            matches_conditions: false,
            extreme_semitones: f64::MAX,
            extreme_strain: 1.0,
            max_atypicality: f64::MAX,
            sensitivity_pairs: 0,
            ..Default::default()
        }
    }

    pub(crate) fn joining(&self) -> Joining {
        let Policy { min_speech_s, joined_s, joined_share, scrap_s, .. } = *self;
        Joining { min_speech_s, joined_s, joined_share, scrap_s }
    }

    /// The odds against a stray among so many of one person's `takes`.
    pub(crate) fn stray_odds(&self, takes: usize) -> f64 {
        (self.recordings_to_a_stray / takes as f64).max(1.0)
    }

    pub fn screening(&self) -> Rules {
        Rules {
            normal_prior: self.normal_voice_prior,
            temper: self.screening_temper,
            typical_f0_hz: self.typical_f0_hz,
            usual_semitones: self.usual_semitones,
            rise_deviation: self.rise_deviation_semitones,
            wrong_sex: self.wrong_sex_chance,
        }
    }

    pub(crate) fn floors(&self) -> Floors {
        Floors {
            between: self.between_source_floor,
            within: self.within_source_floor,
            within_share: self.within_source_share,
            max_log10: self.sources_max_log10,
        }
    }
}
