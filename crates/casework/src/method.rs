//! What evidence is weighed with.

use std::collections::BTreeMap;

use unguise_corpus::{Copies, Digest, Result};
use unguise_evidence::allowance::Allowances;
use unguise_report::SystemFacts;
use unguise_systems::screening::Screener;
use unguise_systems::{Member, System};

use crate::{Policy, Population, builtin};

pub struct Method<'a> {
    pub system: &'a System,
    pub population: &'a Population,
    pub policy: Policy,
    pub allowances: Allowances,
    pub screener: Screener,
    /// Finds a recording's speech in the population.
    pub(crate) in_population: Copies<'a>,
}

impl<'a> Method<'a> {
    /// The method for casework, with the built-in allowances and screening.
    pub fn standard(system: &'a System, population: &'a Population) -> Result<Self> {
        Ok(Self::with(system, population, builtin::allowances_for(system), unguise_systems::builtin::screener()?))
    }

    /// The same method under another policy.
    pub fn under(self, policy: Policy) -> Self {
        Method { policy, ..self }
    }

    pub fn with(system: &'a System, population: &'a Population, allowances: Allowances, screener: Screener) -> Self {
        let in_population = Copies::among(population.clips());
        Method { system, population, policy: Policy::default(), allowances, screener, in_population }
    }

    /// The engines to score with: the system's, and beside a network the built-in one, where the population can show
    /// whether that helps. Within one sitting, an engine that hears the room only seems to.
    pub(crate) fn members(&self, may_fuse: bool) -> Vec<Member> {
        let is_network = self.system.members.iter().all(|member| member.is_neural() && member.takes_audio());
        let fuses = is_network && self.population.spans_days() && may_fuse;
        self.system.members.iter().chain(self.screener.system.members.iter().filter(|_| fuses)).cloned().collect()
    }

    /// The system as findings state it, with the `members` that were scored with.
    pub fn system_facts(&self, members: &[Member]) -> SystemFacts {
        let mut models = BTreeMap::from([
            ("file", self.system.sha256),
            ("screening", self.screener.sha256),
            ("allowances", Digest::of(&self.allowances)),
        ]);
        models.extend(self.population.generic_sha256().map(|sha256| ("generic population", sha256)));
        SystemFacts {
            name: self.system.name.clone(),
            sha256: Digest::of(&models).to_string(),
            models: models.into_iter().map(|(name, sha256)| (name.into(), sha256.to_string())).collect(),
            engines: members.iter().map(|member| member.design.describe()).collect(),
        }
    }
}
