//! The metrics as JSON, for people and scripts.

use std::time::Duration;

use prometheus::proto::{MetricFamily, MetricType};
use serde_json::{Value, json};

use super::VERSION;

/// Each metric lies under its short name, and then under the value of each of its labels.
pub(super) fn status(families: &[MetricFamily], uptime: Duration, is_stopping: bool) -> Value {
    let mut status = json!({
        "version": VERSION,
        "state": if is_stopping { "stopping" } else { "serving" },
        "uptime_seconds": uptime.as_secs(),
    });
    for family in families {
        let Some(name) = family.name().strip_prefix("preheat_") else { continue };
        for metric in family.get_metric() {
            let mut labels: Vec<_> = metric.get_label().iter().collect();
            labels.sort_by_key(|label| label.name());
            let whole = &mut status[name.trim_end_matches("_total")];
            let place = labels.iter().fold(whole, |place, label| &mut place[label.value()]);
            *place = match family.get_field_type() {
                MetricType::COUNTER => json!(metric.get_counter().get_value() as i64),
                MetricType::HISTOGRAM => {
                    let times = metric.get_histogram();
                    json!({ "mean": times.get_sample_sum() / times.get_sample_count() as f64 })
                }
                _ => json!(metric.get_gauge().get_value() as i64),
            };
        }
    }
    for lookups in status["lookups"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        let [hits, misses] = ["hit", "miss"].map(|result| lookups[result].as_f64().unwrap_or(0.0));
        // Before the first lookup this is not a number, which becomes null.
        lookups["hit_rate"] = json!(hits / (hits + misses));
    }
    status
}
