//! Track files, as people save them.

use std::fs;
use std::io::Write;

use crate::cli::run;
use crate::models::path;
use support::players::{csv, patrol_rows};

fn evaluate(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(path(&folder, "tracks.csv"), bytes).unwrap();
    run(&["evaluate", "--up=z", "--speed=30", "--radius=0.5", &path(&folder, "tracks.csv")], b"")
}

#[test]
fn every_form_of_a_file_trains_the_same_model() {
    let mut rows = patrol_rows(4, 6.0, 0);
    rows.iter_mut().for_each(|row| row[4] = "0".to_owned());
    let plain = csv(&rows);
    let written = |head: &str, row: &dyn Fn(&[String; 5]) -> String| {
        rows.iter().map(row).fold(head.to_owned(), |text, row| text + &row)
    };
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(plain.as_bytes()).unwrap();
    let mut shuffled = rows.clone();
    shuffled.sort_by(|one, other| one[2].cmp(&other[2]));
    let names = ["zoë", "\"b, \"\"the\"\" third\"", "10", "a"];
    let forms: [Vec<u8>; 9] = [
        plain.clone().into(),
        format!("{plain}\u{feff}{plain}").into(),
        gzip.finish().unwrap(),
        csv(&shuffled).replace('\n', "\r").into(),
        format!("\u{feff}Match 3, \"final\"\r\n\r\n{}", plain.replace('\n', "\r\n,,,,\r\n\r\n")).into(),
        format!("sep=;\n{}", plain.replace(',', ";").replace('.', ",")).into(),
        format!("\u{feff}{}", plain.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        written("Y, health, Time (s), X, Player\n", &|[track, t, x, y, _]| {
            format!("{y}, 9, {t}, {x},{}\n", names[track.parse::<usize>().unwrap()])
        })
        .into(),
        written("track,t,x,y,z\n", &|row| format!("{}\n", row.join(",")).repeat(2)).into(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let models = forms.map(|form| {
        let (tracks, model) = (path(&folder, "tracks.csv"), path(&folder, "a.model"));
        fs::write(&tracks, form).unwrap();
        run(&["train", "--up=z", "--out", &model, &tracks], b"").unwrap();
        fs::read(model).unwrap()
    });
    assert_eq!(models.iter().position(|model| *model != models[0]), None);
}

#[test]
fn gaps_and_teleports_split_a_track() {
    let shots = |change: fn(f64) -> (f64, f64)| {
        let rows =
            (0..=200).map(|step| change(f64::from(step) / 10.0)).map(|(time, x)| format!("a,{time},{x},0\n"));
        evaluate(rows.fold("track,t,x,y\n".to_owned(), |text, row| text + &row))
            .unwrap()
            .split(' ')
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(shots(|time| (time, time)), "33");
    assert_eq!(shots(|time| (if time > 10.0 { time + 5.0 } else { time }, time)), "25");
    assert_eq!(shots(|time| (time, if time > 10.0 { time + 50.0 } else { time })), "25");
}

#[test]
fn what_is_ambiguous_is_refused_with_its_line() {
    for (text, words) in [
        ("", "line 1: expected a row of column names"),
        ("0,0,1,2,3\n", "line 1: expected a row of column names"),
        ("title\ntrack,x,y,z\n", "line 2: no column is named t"),
        ("track,t,x,X,y\n", "line 1: both \"x\" and \"X\""),
        ("id,player,t,x,y\n", "line 1: both \"id\" and \"player\""),
        ("track,t (ms),x,y\n", "line 1: the column \"t (ms)\" must be in seconds"),
        ("track,t,x,y,z_m\n", "line 1: no column is named z"),
        ("track,t,x,y\n0,0,1,2\n\n\n0,0.1,one,2\n", "line 5: \"x\" is \"one\""),
        ("track,t,x,z\n", "line 1: no column is named y"),
        ("track,t,x (m),y (cm)\n", "line 1: \"x (m)\" and \"y (cm)\" must have the same unit"),
        ("track,t,x,y,note\n0,0,1,2,\"a\n0,0.1,1,2,b\n", "line 2: a quote opens here"),
        ("track,t,x,y\n0,0,NaN,2\n", "line 2: \"x\" is \"NaN\""),
        ("track,t,x,y\n0,0,1\n", "line 2: \"y\" is empty"),
        ("track,t,x,y\n0,0,1,1,5,2,5\n", "line 2: it has 7 fields"),
        ("track;t;x;y\n0;0,5;1;2\n0;0,6;1.234;2\n", "line 3: \"x\" is \"1.234\", and line 2 has ','"),
        ("track,t,x,y\n0,0,1,2\n0,0.1,1,2\n0,0,3,4\n", "line 4: line 2 has the same track at the same time"),
        ("track,t,x,y\n0,0,1,2\n0,33,1,3\n", "line 3: samples are about 33 apart"),
    ] {
        let error = evaluate(text).unwrap_err();
        assert!(error.contains(&format!("tracks.csv: {words}")), "{error}");
    }
    assert!(evaluate([0x1f, 0x8b, 8, 0]).unwrap_err().contains("tracks.csv: the gzip data is damaged"));
}
