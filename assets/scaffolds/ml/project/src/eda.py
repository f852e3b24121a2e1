"""A first look at the data: counts for the report, and two plots."""

import json
from pathlib import Path

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from .data_loader import NOT_FEATURES

MOST_BARS = 20
MOST_BOXES = 8


def count_labels(labels: pd.Series) -> dict[str, int]:
    """Rows for each class, or for each of ten ranges if the label is an amount."""
    is_amount = pd.api.types.is_numeric_dtype(labels) and labels.nunique() > MOST_BARS
    counts = labels.value_counts(bins=10, sort=False) if is_amount else labels.value_counts()
    return {str(label): int(count) for label, count in counts.items()}


def build_eda_summary(train_df: pd.DataFrame, test_df: pd.DataFrame, metadata: dict) -> dict:
    combined = pd.concat([train_df, test_df], ignore_index=True)
    features = combined.drop(columns=NOT_FEATURES, errors="ignore")
    return {
        "dataset_root": str(metadata["dataset_root"]),
        "train_rows": len(train_df),
        "test_rows": len(test_df),
        "combined_rows": len(combined),
        "feature_count": features.shape[1],
        "missing_values": int(combined.isna().sum().sum()),
        "duplicate_rows": int(combined.duplicated().sum()),
        "label_distribution": count_labels(combined["label"]),
        "numeric_columns": list(features.select_dtypes("number").columns),
    }


def plain(text: str) -> str:
    """Matplotlib would read the text between two dollar signs as an equation."""
    return text.replace("$", r"\$")


def render_eda_artifacts(
    train_df: pd.DataFrame, summary: dict, output_dir: str | Path = "outputs"
) -> None:
    """Plots only the training rows, so that the test rows do not steer your choices."""
    folder = Path(output_dir)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "eda_summary.json").write_text(json.dumps(summary, indent=2) + "\n", encoding="utf-8")

    # A Figure made without pyplot needs no screen, so this also runs on a server.
    figure = Figure(figsize=(8, 6), layout="constrained")
    axes = figure.subplots()
    counts = pd.Series(count_labels(train_df["label"])).head(MOST_BARS).rename(plain)
    sns.barplot(x=counts.to_numpy(), y=counts.index, orient="h", errorbar=None, ax=axes)
    axes.set(title="Most common labels", xlabel="Training rows", ylabel="")
    figure.savefig(folder / "label_distribution.png")

    figure = Figure(figsize=(8, 6), layout="constrained")
    axes = figure.subplots()
    # Features can differ by many powers of ten, and a plain log scale cannot show zero.
    axes.set_xscale("symlog")
    if columns := summary["numeric_columns"][:MOST_BOXES]:
        sns.boxplot(data=train_df[columns].rename(columns=plain), orient="h", ax=axes)
    axes.set_title("The first numeric features" if columns else "No feature is numeric")
    figure.savefig(folder / "numeric_feature_boxplot.png")
