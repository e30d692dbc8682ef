// Writes a run report as text.

import type { Report } from "../report.ts";
import { fenceOpenedBy, type Line, linesOf, NESTING } from "./lines.ts";
import { questionText } from "./questions.ts";
import { escapeNone, headerFields, reportSections, type SectionField } from "./report-form.ts";
import { isClosing } from "./section.ts";

const INDENT = " ".repeat(NESTING);

/** The report in the form that `readReport` reads back. */
export function reportText(report: Report): string {
  const header = headerFields.flatMap((field) => (report[field] ? [hanging(`${field}: `, report[field])] : []));
  const sections = reportSections.flatMap(({ field, heading }) => {
    const body = bodyOf(report, field);
    return body === undefined ? [] : [`## ${heading}\n${body || "none"}`];
  });
  return [hanging("# Handoff: ", report.title ?? "").trimEnd(), header.join("\n"), ...sections].join("\n\n");
}

/** A list that the report leaves out has no section: "Not checked: none" is a claim that its author did not make. */
function bodyOf(report: Report, field: SectionField): string | undefined {
  if (field === "goal" || field === "next") return paragraph(escapeNone(report[field] ?? ""));
  const items = field === "openQuestions" ? report.openQuestions?.map(questionText) : report[field];
  return items?.map((item) => hanging("- ", escapeNone(item))).join("\n");
}

function paragraph(text: string): string {
  return text && linesOf(text).some(couldEndSection) ? hanging(INDENT, text) : text;
}

function couldEndSection(line: Line): boolean {
  return !line.words || line.words.startsWith("#") || isClosing(line) || fenceOpenedBy(line) !== undefined;
}

/** Indents every line after the first, since an indented line is never read as a heading, a header line or an item. */
function hanging(opening: string, text: string): string {
  return opening + text.replace(/\n(?!\n)/g, `\n${INDENT}`);
}
