//! Prints a wide group's worst cases, and then its means by family and by decade of length.

use std::collections::BTreeMap;

use super::case::Case;
use crate::report::geometric_mean;

const WORST_SHOWN: usize = 30;
/// A case below this ratio counts as slower than its peer.
const SLOWER: f64 = 0.9;

fn print_means(ratios: &[(&Case, f64)], class_of: impl Fn(&Case) -> String) {
    let mut classes = BTreeMap::<String, Vec<f64>>::new();
    for &(case, ratio) in ratios {
        classes.entry(class_of(case)).or_default().push(ratio);
    }
    for (class, ratios) in classes {
        let slower = ratios.iter().filter(|&&ratio| ratio < SLOWER).count();
        println!(
            "{class:<16}{:>6}{:>16.2}{:>8.2}{slower:>12}",
            ratios.len(),
            geometric_mean(&ratios),
            ratios[0]
        );
    }
}

pub fn print(group: &str, mut ratios: Vec<(&Case, f64)>) {
    ratios.sort_by(|a, b| a.1.total_cmp(&b.1));
    println!("\nThe worst cases of {group}:");
    for (case, ratio) in ratios.iter().take(WORST_SHOWN) {
        println!("{ratio:>6.2}  {case}");
    }
    println!(
        "\n{group:<16}{:>6}{:>16}{:>8}{:>12}",
        "cases",
        "geometric mean",
        "worst",
        format!("below {SLOWER}")
    );
    print_means(&ratios, |case| case.family.to_owned());
    print_means(&ratios, |case| format!("from 10^{}", case.len().ilog10().max(3)));
    print_means(&ratios, |_| "all".to_owned());
    println!();
}
