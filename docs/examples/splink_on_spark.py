"""The round trip between Splink on Spark and Steward, on the sample data. docs/scale.md says how to run it.

Spark runs on this machine alone. The sample's truth file stands in for the person who would answer the queue.
"""

import csv
import logging
import os
import subprocess
import sys
from pathlib import Path

import splink.comparison_library as compare
from pyspark.sql import DataFrame, SparkSession
from splink import Linker, SettingsCreator, block_on
from splink.backends.spark import SparkAPI, similarity_jar_location

SAMPLE = Path(__file__).resolve().parents[2] / "sample_data"
WORTH_ASKING, SURE = 0.05, 0.99
LEFT, RIGHT = ["source_dataset_l", "unique_id_l"], ["source_dataset_r", "unique_id_r"]
FIELDS = ["unique_id", "first_name", "last_name", "email", "company", "title", "opted_out"]
HEADERS = {
    "salesforce": ["Contact ID", "First Name", "Last Name", "Email", "Account Name", "Title", "Email Opt Out"],
    "marketo": ["Id", "First Name", "Last Name", "Email Address", "Company Name", "Job Title", "Unsubscribed"],
}


def start_spark(folder: Path) -> SparkSession:
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.log.level": "ERROR",
        "spark.driver.memory": "2g",
        "spark.jars": similarity_jar_location(),
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.warehouse.dir": str(folder / "spark"),
    }
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    spark.sparkContext.setCheckpointDir(str(folder / "spark"))
    return spark


def fill_warehouse(spark: SparkSession, folder: Path) -> dict[str, DataFrame]:
    """One Parquet table for each source."""
    tables = {}
    for source, headers in HEADERS.items():
        export = spark.read.csv(str(SAMPLE / f"{source}.csv"), header=True, multiLine=True, nullValue="null")
        contacts = export.select(headers).toDF(*FIELDS).dropna(subset="opted_out")  # less the report's footer
        contacts.replace("", None).write.parquet(str(folder / f"{source}.parquet"))
        tables[source] = spark.read.parquet(str(folder / f"{source}.parquet"))
    return tables


def train(engine: SparkAPI, tables: dict[str, DataFrame]) -> Linker:
    settings = SettingsCreator(
        link_type="link_and_dedupe",
        comparisons=[
            compare.JaroWinklerAtThresholds("first_name", 0.88).configure(term_frequency_adjustments=True),
            compare.JaroWinklerAtThresholds("last_name", 0.88).configure(term_frequency_adjustments=True),
            compare.JaroWinklerAtThresholds("company", 0.88),
            compare.ExactMatch("email"),
            compare.ExactMatch("title"),
        ],
        blocking_rules_to_generate_predictions=[block_on("last_name"), block_on("first_name"), block_on("email")],
        # Without this, the predictions have a score but no weight for each field.
        retain_intermediate_calculation_columns=True,
    )
    # Each table goes by the name of its source in Steward, which is then its source_dataset.
    named = [engine.register(table, dataset_display_name=source) for source, table in tables.items()]
    linker = Linker(named, settings, log_level=logging.ERROR)
    linker.training.estimate_probability_two_random_records_match([block_on("email", "last_name")], recall=0.6)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for rule in (block_on("first_name", "last_name"), block_on("email")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule)
    return linker


def hand_over(pairs: DataFrame, tables: dict[str, DataFrame], folder: Path) -> None:
    """Only the borderline pairs and their records, which fit one machine however large the tables are."""
    borderline = pairs.where(pairs.match_probability < SURE)
    borderline.write.parquet(str(folder / "borderline.parquet"))
    named = borderline.select(LEFT).union(borderline.select(RIGHT)).toDF("source", "unique_id")
    for source, table in tables.items():
        records = table.join(named.where(named.source == source), "unique_id", "left_semi")
        records.write.parquet(str(folder / f"{source}.parquet"))


def overruled(pairs: DataFrame, labels: DataFrame) -> DataFrame:
    """The scores, with a person's answer in place of Splink's wherever there is one."""
    columns = [*LEFT, *RIGHT, "match_probability"]
    either_way = labels.select(*LEFT, *RIGHT).union(labels.select(*RIGHT, *LEFT))
    unanswered = pairs.select(columns).join(either_way, [*LEFT, *RIGHT], "left_anti")
    return unanswered.union(labels.select(*LEFT, *RIGHT, "clerical_match_score"))


def bridged(clusters: DataFrame, labels: DataFrame) -> DataFrame:
    """Splink's clustering knows no "different", so a chain of sure pairs can join two records that a person parted."""
    placed = clusters.select("source_dataset", "unique_id", "cluster_id")
    parted = labels.where(labels.clerical_match_score == 0).join(placed.toDF(*LEFT, "cluster"), LEFT)
    return parted.join(placed.toDF(*RIGHT, "cluster"), [*RIGHT, "cluster"])


def answer_from_the_truth(sheet: Path) -> None:
    with (SAMPLE / "truth.csv").open(encoding="utf-8", newline="") as file:
        person = {f"{row['source']}:{row['source_id']}": row["person"] for row in csv.DictReader(file)}
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | {"answer": person[row["record"]]} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def main(folder: Path) -> None:
    def steward(command: str, *arguments: str) -> None:
        print(f"\n$ steward {command} contacts.steward", *arguments, flush=True)
        subprocess.run(["steward", command, "contacts.steward", *arguments], cwd=folder, check=True)

    folder.mkdir(parents=True)
    with start_spark(folder) as spark:
        engine = SparkAPI(spark_session=spark)
        tables = fill_warehouse(spark, folder / "warehouse")
        linker = train(engine, tables)
        pairs = linker.inference.predict(threshold_match_probability=WORTH_ASKING).as_spark_dataframe()
        hand_over(pairs, tables, folder)

        steward("import", "salesforce.parquet", "marketo.parquet", "--id-column", "unique_id")
        steward("load-pairs", "borderline.parquet", "--holds", "borderline")
        one = pairs.where(pairs.match_probability < SURE).orderBy("match_weight", *LEFT, *RIGHT).tail(1)[0]
        steward("why", *(f"{one[source]}:{one[unique_id]}" for source, unique_id in (LEFT, RIGHT)))
        steward("export", "review-sheet", "-o", "sheet.csv")
        answer_from_the_truth(folder / "sheet.csv")
        steward("decide", "sheet.csv")
        steward("export", "labels", "-o", "labels.csv")

        labels = spark.read.csv(str(folder / "labels.csv"), header=True)
        labels = labels.withColumn("clerical_match_score", labels.clerical_match_score.cast("double"))
        errors = linker.evaluation.prediction_errors_from_labels_table(engine.register(labels))
        print(f"\nAt 50%, Splink has {errors.as_spark_dataframe().count()} of {labels.count()} labelled pairs wrong.")
        links = engine.register(overruled(pairs, labels))
        clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(links, SURE).as_spark_dataframe()
        clusters.write.parquet(str(folder / "warehouse" / "clusters.parquet"))
        people = clusters.select("cluster_id").distinct().count()
        print(f"With the answers, {clusters.count()} records make {people} people.")
        print(f"Pairs called different that other records still join: {bridged(clusters, labels).count()}.")


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit(f"Usage: python {sys.argv[0]} NEW_FOLDER")
    main(Path(sys.argv[1]).resolve())
