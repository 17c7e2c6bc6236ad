//! Statements on a page and in a terminal.

use crate::common::Folder;
use crate::needs;
use crate::package::*;

const LATEX: &str = r"\problemname{Twice \& more}
\newcommand{\most}[1]{10^{#1}} % a remark
Double $n$ ($1 \le n \le \most{9}$)---``quickly'', caf\'e, 5\%, \verb|a_%b|. See Figure~\ref{f}.
\begin{figure}[h]\includegraphics[width=0.5\textwidth]{dot}\caption{A dot}\label{f}\end{figure}
\begin{Input}
\begin{itemize}\item {\bf One} line \item \texttt{--} \begin{enumerate}\item inner\end{enumerate}\end{itemize}
\end{Input}
\begin{tabular}{|l|r|}\hline Group & Points\\\hline 1 & $\constant{all}$\\ \multicolumn{2}{c}{end}\\\hline\end{tabular}
\remainingsamples \mystery{Afterwards}
\begin{tikzpicture}\draw (0,0);\end{tikzpicture}";

fn with_latex(latex: &str) -> Folder {
    let folder = icpc(&format!("{MODERN}constants: {{all: 100}}"), &THREE);
    folder.write("p/statement/problem.en.tex", latex).write("p/statement/dot.png", "dot");
    folder
}

#[test]
fn latex_becomes_a_page_and_what_is_left_out_is_named() {
    let page = with_latex(LATEX).judge("show p --format html");
    page.exits(0).says("\\mystery is left out").says("the drawing in tikzpicture is left out");
    for piece in [
        "<h1>Twice &amp; more</h1>",
        "Time limit: 1 s",
        "<msup><mn>10</mn><mrow><mn>9</mn></mrow></msup>",
        "—“quickly”, café, 5%, <code>a_%b</code>. See Figure&nbsp;1.",
        r#"<img src="data:image/png;base64,ZG90" alt="dot" style="width: 50%">"#,
        "<h2>Input</h2>",
        "<li><strong>One</strong> line</li>",
        "<code>--</code>",
        r#"<th class="right" colspan="1">Points</th>"#,
        "<mn>100</mn>",
        r#"colspan="2">end</td>"#,
    ] {
        page.says(piece);
    }
    assert!(
        page.stdout.find("Sample 1") < page.stdout.find("Afterwards")
            && !page.stdout.contains("remark")
    );
    with_latex(LATEX).judge("show p").says("Double n (1 ≤ n ≤ 10⁹)").says("• One line");
}

#[test]
fn no_markup_runs_a_script_or_reads_outside_the_problem() {
    let markdown = "<script>x()</script> [a](javascript:x()) <img src=no onerror=x()> $\\operatorname{<script>}$ \
        ![](../secret.png) ![](tests/1.in) x<sup>2</sup>";
    let folder = Folder::new();
    folder
        .write("p/statement.md", markdown)
        .write("p/tests/1.in", "1")
        .write("secret.png", "secret");
    let latex = with_latex(
        r"\href{javascript:x()}{a} <script> \input{../../secret} \includegraphics{../../secret}",
    );
    latex.write("secret.tex", "hidden").write("secret.png", "secret");
    for page in [folder.judge("show p --format html"), latex.judge("show p --format html")] {
        page.exits(0).says("is left out");
        for danger in ["<script", "href=\"java", " onerror", "base64", ">hidden"] {
            assert!(!page.stdout.contains(danger), "{danger} in {}", page.stdout);
        }
    }
    folder.judge("show p --format html").says("x<sup>2</sup>");
}

#[test]
fn endless_or_broken_latex_ends_with_a_warning() {
    with_latex(r"\def\a{\a\a}\a").judge("show p --format html").exits(0).says("do not end");
    with_latex(&"{".repeat(50_000)).judge("show p --format html").exits(0).says("nested more than");
    with_latex(r"$\frac{$ \begin{itemize}\item \verb")
        .judge("show p --format html")
        .exits(0)
        .says("shown as TeX");
}

#[test]
fn polygons_sections_are_joined_around_the_samples() {
    let folder = Folder::new();
    folder
        .write("p/problem.xml", r#"<problem><judging><testset name="tests"/></judging></problem>"#);
    for (name, text) in
        [("legend", r"Print \t{YES}."), ("input", "One."), ("output", " "), ("notes", "Why.")]
    {
        folder.write(format!("p/statement-sections/english/{name}.tex"), text);
    }
    let page = folder.judge("show p --format html");
    page.says("<code>YES</code>").says("<h2>Input</h2>").says("<h2>Note</h2>");
    assert!(!page.stdout.contains("<h2>Output"));
    folder.judge("new p --into mine").exits(0);
    assert!(folder.read("mine/statement.tex").contains("\\InputFile\n\nOne."));
}

#[test]
fn pdf_files_are_drawn() {
    needs!("pdftocairo");
    let pdf = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n\
        3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 20 20]>>endobj\ntrailer<</Root 1 0 R>>\n";
    let folder = with_latex(r"\includegraphics{plot}");
    folder
        .write("p/statement/plot.pdf", pdf)
        .judge("show p --format html")
        .says("data:image/svg+xml");
    std::fs::remove_file(folder.path("p/statement/problem.en.tex")).unwrap();
    folder
        .write("p/problem.pdf", pdf)
        .judge("show p --format html")
        .says("data:application/pdf")
        .says("alt=\"Page 1\"");
}

#[test]
fn a_contest_is_a_booklet_with_a_cover_and_letters() {
    let folder = Folder::new();
    folder.write("contest.toml", "title = 'Winter <Cup>'\nproblems = ['scrabble', 'guess']");
    folder.judge("show --format html -o booklet.html").exits(0);
    let page = folder.read("booklet.html");
    for piece in [
        "<h1>Winter &lt;Cup&gt;</h1>",
        "<a href=\"#B\">",
        "<article id=\"A\">\n<h1>A. Scrabble",
        "· Interactive",
    ] {
        assert!(page.contains(piece), "{piece}");
    }
}

#[test]
fn a_problem_that_cannot_be_judged_can_still_be_read() {
    let folder = with_latex("Double it.");
    folder.write("p/problem.yaml", "validation: custom").write("contest.toml", "problems = ['p']");
    folder.judge("show contest.toml --format html").exits(0).says("Double it.");
    for command in ["test -c cat -p p", "contest start contest.toml", "export p --icpc"] {
        folder.judge(command).exits(2).says("has no program");
    }
}
