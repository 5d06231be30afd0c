//! Writes synthetic exports in Azure's layouts.

use ruscope::Time;
use serde_json::{Value, json};

pub type File = Vec<u8>;

/// 2026-06-01.
pub const START: i64 = 1_780_272_000;
pub const GAP: f64 = f64::NAN;
pub const ID: &str =
    "/subscriptions/0/resourceGroups/group/providers/Microsoft.DocumentDB/databaseAccounts/shop";

pub fn time(seconds: i64) -> String {
    Time(START + seconds).to_rfc3339()
}

/// Dimensions as `name=value,…`, and a value for each step.
pub type Series<'a> = (&'a str, &'a [f64]);

pub fn response(name: &str, aggregation: &str, first: i64, minutes: i64, series: &[Series]) -> Value {
    let dimension = |(name, value): (&str, &str)| json!({ "name": { "value": name }, "value": value });
    let point = |(at, value): (i64, &f64)| {
        let mut point = json!({ "timeStamp": time(first + at * minutes * 60) });
        if !value.is_nan() {
            point[aggregation] = json!(value);
        }
        point
    };
    let one = |(dimensions, values): &Series| {
        let dimensions: Vec<_> =
            dimensions.split(',').filter_map(|pair| pair.split_once('=')).map(dimension).collect();
        json!({ "metadatavalues": dimensions, "data": (0..).zip(*values).map(point).collect::<Vec<_>>() })
    };
    let id = format!("{ID}/providers/Microsoft.Insights/metrics/{name}");
    let timeseries: Vec<_> = series.iter().map(one).collect();
    let metric =
        json!({ "id": id, "name": { "value": name }, "errorCode": "Success", "timeseries": timeseries });
    json!({ "interval": format!("PT{minutes}M"), "value": [metric] })
}

pub fn hourly(name: &str, aggregation: &str, series: &[Series]) -> File {
    file(&response(name, aggregation, 0, 60, series))
}

pub fn normalized(series: &[Series]) -> File {
    hourly("NormalizedRUConsumption", "maximum", series)
}

pub fn file(value: &Value) -> File {
    serde_json::to_vec_pretty(value).unwrap()
}

pub fn account(regions: &[&str], more: Value) -> File {
    let location =
        |(at, name)| json!({ "locationName": name, "failoverPriority": at, "isZoneRedundant": at == 1 });
    let locations: Vec<_> = regions.iter().enumerate().rev().map(location).collect();
    let mut account =
        json!({ "id": ID, "locations": locations, "enablePerRegionPerPartitionAutoscale": true });
    account.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
    file(&account)
}

/// `path` is `db` or `db/containers/name`.
pub fn throughput(path: &str, resource: Value) -> File {
    let id = format!("{ID}/sqlDatabases/{path}/throughputSettings/default");
    file(&json!({ "id": id, "name": "AAAA", "properties": { "resource": resource } }))
}

/// Items as region, SKU, meter and price.
pub fn prices(currency: &str, items: &[(&str, &str, &str, f64)]) -> File {
    let item = |(region, sku, meter, price): &(&str, &str, &str, f64)| {
        json!({
            "currencyCode": currency, "retailPrice": price, "armRegionName": region, "type": "Consumption",
            "productName": "Azure Cosmos DB", "skuName": sku, "meterName": meter, "tierMinimumUnits": 0,
            "effectiveStartDate": "2026-03-01T00:00:00Z",
        })
    };
    file(&json!({ "Items": items.iter().map(item).collect::<Vec<_>>(), "NextPageLink": null }))
}

/// Title rows, then a column of Excel dates and one of numbers for each partition.
pub fn workbook(partitions: &[Vec<f64>]) -> File {
    let mut book = rust_xlsxwriter::Workbook::new();
    let (sheet, date) = (book.add_worksheet(), rust_xlsxwriter::Format::new().set_num_format("m/d/yy h:mm"));
    sheet.write_row(0, 0, ["Chart", "Normalized RU Consumption (Max)"]).unwrap();
    sheet.write_row(1, 0, ["Start time", "2026-06-01 00:00"]).unwrap();
    sheet.write_row(2, 0, ["End time", "2026-07-01 00:00"]).unwrap();
    for (column, values) in (1..).zip(partitions) {
        sheet.write(10, column, (column - 1).to_string()).unwrap();
        for (hour, &value) in (0..).zip(values) {
            sheet.write_with_format(11 + hour, 0, 46_174.0 + f64::from(hour) / 24.0, &date).unwrap();
            sheet.write(11 + hour, column, value).unwrap();
        }
    }
    book.save_to_buffer().unwrap()
}

/// The same hourly percentages, of partitions with a budget of 5,000 RU/s, in each format.
pub fn every_format(partitions: &[Vec<f64>]) -> Vec<(&'static str, File)> {
    let labels: Vec<_> =
        (0..partitions.len()).map(|id| format!("collectionname=orders,partitionkeyrangeid={id}")).collect();
    let series: Vec<_> =
        labels.iter().zip(partitions).map(|(labels, values)| (&labels[..], &values[..])).collect();
    let rest = response("NormalizedRUConsumption", "maximum", 0, 60, &series);
    let cli = String::from_utf8(file(&rest)).unwrap();
    let old_cli = cli.replace("PT60M", "1:00:00").replace(":00Z\"", ":00+00:00\", \"average\": null");
    let powershell =
        rest["value"][0].to_string().replace("timeStamp", "TimeStamp").replace("maximum", "Maximum");
    let utf16 = format!("\u{feff}{powershell}").encode_utf16().flat_map(u16::to_le_bytes).collect();

    let hours = 0..partitions[0].len();
    let cells = || {
        hours.clone().flat_map(|hour| {
            (0..partitions.len()).map(move |id| (hour as i64 * 3_600, id, partitions[id][hour]))
        })
    };
    let long = |header: &str, row: &dyn Fn(i64, usize, f64) -> String| {
        cells().fold(header.to_owned(), |text, (at, id, value)| text + &row(at, id, value)).into_bytes()
    };
    let wide = |header: &str,
                heading: &dyn Fn(usize) -> String,
                when: &dyn Fn(i64) -> String,
                cell: &dyn Fn(f64) -> String| {
        let header = header.to_owned() + &(0..partitions.len()).map(heading).collect::<String>();
        long(&header, &|at, id, value| {
            if id == 0 { format!("\r\n{}{}", when(at), cell(value)) } else { cell(value) }
        })
    };
    let spelled = |at: i64, format: &str| {
        chrono::DateTime::from_timestamp(START + at, 0).unwrap().format(format).to_string()
    };
    // One busy second in each hour, at a time that differs from hour to hour.
    let second = |at: i64| at + at / 3_600 % 7;
    let columns =
        ["TimeGenerated", "PartitionKeyRangeId", "RequestCharge"].map(|name| json!({ "name": name }));
    let rows: Vec<_> =
        cells().map(|(at, id, value)| json!([time(second(at)), id.to_string(), value * 50.0])).collect();
    let objects = rows.iter().map(|row| {
        json!({ "TableName": "PrimaryResult", "TimeGenerated": row[0], "PartitionKeyRangeId": row[1], "RequestCharge": row[2].to_string() })
    });
    let raw = |at, id, value: f64| {
        let when = spelled(second(at), "%-m/%-d/%Y, %-I:%M:%S.FRACTION %p");
        let row = |fraction, charge| {
            format!("\"{}\",\"[\"\"secret\nkey\"\"]\",{id},{charge}\n", when.replace("FRACTION", fraction))
        };
        row("125", value * 20.0) + &row("875", value * 30.0)
    };
    let table_header = "Timestamp             Name                       Partitionkeyrangeid    Maximum\n\
                        --------------------  -------------------------  ---------------------  ---------\n";
    let grafana = |id| {
        format!(
            ",\"Normalized RU Consumption {{collectionname=\"\"orders\"\", partitionkeyrangeid=\"\"{id}\"\"}}\""
        )
    };
    vec![
        ("metrics REST", rest.to_string().into()),
        ("metrics batch", file(&json!({ "values": [rest] }))),
        ("metrics CLI", cli.into()),
        ("metrics old CLI", old_cli.into()),
        ("metrics PowerShell", utf16),
        (
            "CLI table",
            long(table_header, &|at, id, value| {
                format!("{}  Normalized RU Consumption  {id:<23}{value}\n", time(at))
            }),
        ),
        ("workbook", workbook(partitions)),
        (
            "CSV long",
            long("time,partition,RU/s\n", &|at, id, value| format!("{},{id},{}\n", time(at), value * 50.0)),
        ),
        (
            "CSV Grafana",
            wide("\u{feff}\"Time\"", &grafana, &|at| format!("{}000", START + at), &|value| {
                format!(",{value}")
            }),
        ),
        (
            "CSV Grafana formatted",
            wide("sep=,\r\nTime", &grafana, &|at| spelled(at, "%F %T"), &|value| format!(",{value}%")),
        ),
        (
            "CSV semicolons",
            wide(
                "Normalized RU Consumption;\n\nZeit",
                &|id| format!(";{id}"),
                &|at| spelled(at, "%d.%m.%Y %R"),
                &|value| format!(";{value}").replace('.', ","),
            ),
        ),
        (
            "CSV pasted",
            wide(
                "Date",
                &|id| format!("\tPartition {id} RU/s"),
                &|at| spelled(at, "%d/%m/%Y %R"),
                &|value| format!("\t{}", value * 50.0),
            ),
        ),
        (
            "CSV raw log",
            long("\u{feff}\"TimeGenerated [UTC]\",PartitionKey,PartitionKeyRangeId,RequestCharge\n", &raw),
        ),
        (
            "log REST",
            file(&json!({ "tables": [{ "name": "PrimaryResult", "columns": columns, "rows": rows }] })),
        ),
        ("log CLI", file(&objects.collect())),
    ]
}

pub fn gzip(bytes: &[u8]) -> File {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zip(entries: &[(impl AsRef<str>, File)]) -> File {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, bytes) in entries {
        let options = zip::write::SimpleFileOptions::default().compression_level(Some(2));
        writer.start_file(path.as_ref(), options).unwrap();
        std::io::Write::write_all(&mut writer, bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
