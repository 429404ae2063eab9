//! An evaluation's tables and plots.

use unguise_report::{Cell, Document, Section, plots};

use super::Evaluation;

impl Evaluation {
    pub fn document(&self) -> Document {
        let row = |(name, figures): (&str, &super::Figures)| {
            let metrics =
                figures.metrics.map(|metrics| [metrics.eer, metrics.cllr, metrics.min_cllr]).unwrap_or([f64::NAN; 3]);
            let costs = [figures.min_dcf, figures.actual_dcf].map(|cost| cost.unwrap_or(f64::NAN));
            let intervals = figures
                .intervals
                .map_or([[f64::NAN; 2]; 2], |intervals| [intervals.eer_interval, intervals.cllr_interval]);
            let numbers =
                metrics.into_iter().chain(costs).chain(intervals.concat()).map(|number| Cell::Number(number, 4));
            [name.into(), Cell::count(figures.targets), Cell::count(figures.nontargets)]
                .into_iter()
                .chain(numbers)
                .collect()
        };
        let text = format!(
            "Rates are fractions. Detection costs are normalised, at a prior of {}. Intervals are the middle 95 % over resamplings of the enrolled speakers.",
            self.prior
        );
        let columns =
            "group,targets,nontargets,eer,cllr,min_cllr,min_dcf,actual_dcf,eer_low,eer_high,cllr_low,cllr_high";
        let metrics = Section::new("Figures", text).table(
            "metrics",
            "All the trials, then each group.",
            columns,
            self.rows().map(row).collect(),
        );

        let sets = Vec::from_iter(self.rows().filter_map(|(name, figures)| Some((name, figures.ranked.as_ref()?))));
        let plots = Section::new("Plots", if sets.len() > 8 { "The first eight rows of the table are drawn." } else { "" })
            .figure("det", "DET plot, of the ROC's convex hull.", plots::det(&sets))
            .figure("tippett", "Tippett plot. Solid: same-speaker trials with this ratio or a lower one. Dashed: different-speaker trials with this or a higher one.", plots::tippett(&sets))
            .figure("ece", "Empirical cross-entropy, cut off at 2 bits. Dashed: after PAV, and in black with no evidence.", plots::ece(&sets))
            .figure("pav", "PAV plot. Calibrated ratios lie along the diagonal.", plots::pav(&sets));
        let mut sections = vec![metrics, plots];
        if self.spoofs.is_some() {
            let rows = self.spoofed_rows().iter().map(|(name, figures)| row((name, figures))).collect();
            let section = Section::new("Spoofed trials", "These are in none of the figures above.");
            sections.push(section.table("spoofs", "The targets against the spoofs.", columns, rows));
        }
        if !self.speakers.is_empty() {
            let speakers = Vec::from_iter(&self.speakers);
            let dots = speakers.chunk_by(|a, b| a.0.0 == b.0.0).map(|group| {
                (
                    group[0].0.0.as_str(),
                    group.iter().take(2_000).map(|(_, means)| (means.different.1, means.same.1)).collect(),
                )
            });
            let rows = self.speakers.iter().map(|((group, speaker), means)| {
                vec![
                    group.into(),
                    speaker.into(),
                    Cell::count(means.same.0),
                    Cell::count(means.different.0),
                    Cell::Number(means.same.1, 2),
                    Cell::Number(means.different.1, 2),
                ]
            });
            let columns = "group,speaker,targets,nontargets,mean_target_log10_lr,mean_nontarget_log10_lr";
            let section = Section::new("Speakers", "").figure(
                "speakers",
                "One dot a speaker. Those low down are often missed, and those to the right are easily imitated.",
                plots::speakers(&Vec::from_iter(dots)),
            );
            sections.push(section.table("speakers", "Each enrolled speaker.", columns, rows.collect()));
        }
        Document { title: "Evaluation".into(), sections }
    }
}
