//! Reads what `PREHEAT_REPORT` names.

use serde_json::Value;

/// A report for each start, with its continued lines added in.
pub fn starts_in(text: &str) -> Vec<Value> {
    let mut starts = Vec::<Value>::new();
    for line in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        if line["continued"] != true {
            starts.push(line);
            continue;
        }
        let start = starts.iter_mut().rfind(|it| it["start_id"] == line["start_id"]).unwrap();
        for (name, value) in line.as_object().unwrap() {
            match (&mut start[name], value) {
                (Value::Array(all), Value::Array(more)) => all.extend_from_slice(more),
                (sum, Value::Number(more)) => {
                    *sum = (sum.as_i64().unwrap_or(0) + more.as_i64().unwrap()).into();
                }
                _ => {}
            }
        }
    }
    starts
}

/// `None` unless there is exactly one.
pub fn only_start(text: &str) -> Option<Value> {
    <[Value; 1]>::try_from(starts_in(text)).ok().map(|[start]| start)
}
