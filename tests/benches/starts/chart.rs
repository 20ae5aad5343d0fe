//! A bar chart, as SVG.

const WIDTH: f64 = 720.0;
const LABELS: f64 = 310.0;
const ROW: f64 = 30.0;

/// The first bar stands out. The texts hold no markup.
pub fn bars(title: &str, values: &[(String, f64)]) -> String {
    let scale = (WIDTH - LABELS - 70.0) / values.iter().map(|bar| bar.1).fold(0.0, f64::max);
    let height = ROW * (values.len() as f64 + 1.8);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' \
         font-family='sans-serif' font-size='14' fill='#222'>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n<text x='12' y='24'>{title}</text>\n"
    );
    for (row, (label, value)) in values.iter().enumerate() {
        let (top, width) = (ROW * (row as f64 + 1.5), value * scale);
        let (baseline, colour) = (top + 15.0, if row == 0 { "#d9480f" } else { "#868e96" });
        let (before, after) = (LABELS - 8.0, LABELS + width + 8.0);
        svg += &format!(
            "<text x='{before}' y='{baseline}' text-anchor='end'>{label}</text>\
             <rect x='{LABELS}' y='{top}' width='{width:.0}' height='20' fill='{colour}'/>\
             <text x='{after:.0}' y='{baseline}'>{value:.2}×</text>\n"
        );
    }
    svg + "</svg>\n"
}
