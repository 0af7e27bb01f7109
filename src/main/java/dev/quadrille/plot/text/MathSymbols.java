package dev.quadrille.plot.text;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The TeX commands that denote one character or a function name. */
final class MathSymbols {
    static final Map<String, String> CHARACTERS = parseTable("""
            alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι kappa κ
            lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ varsigma ς tau τ upsilon υ phi φ varphi φ chi χ psi ψ omega ω
            Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω
            times × cdot · pm ± mp ∓ div ÷ ast ∗ star ⋆ otimes ⊗ oplus ⊕ cap ∩ cup ∪
            le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ ll ≪ gg ≫ approx ≈ sim ∼ simeq ≃ equiv ≡ propto ∝ in ∈ subset ⊂ mid ∣
            to → rightarrow → leftarrow ← leftrightarrow ↔ Rightarrow ⇒ uparrow ↑ downarrow ↓
            infty ∞ partial ∂ nabla ∇ sum ∑ prod ∏ int ∫ hbar ħ ell ℓ AA Å circ ∘ degree ° prime ′ perp ⊥ top ⊤
            parallel ∥ odot ⊙ dagger † angle ∠ langle ⟨ rangle ⟩ vert | lvert | rvert | Vert ‖ lVert ‖ rVert ‖ | ‖
            dots … ldots … cdots ⋯ { { } } $ $ % % & & # # _ _
            """);

    static final Map<String, String> DOUBLE_STRUCK = parseTable("C ℂ N ℕ P ℙ Q ℚ R ℝ Z ℤ E 𝔼");

    static final List<String> FUNCTIONS = List.of(
            "sin cos tan sinh cosh tanh arcsin arccos arctan exp log ln lg min max arg det lim Re Im".split(" "));

    /** The width of each spacing command, as a fraction of the font size. */
    static final Map<String, Double> SPACES =
            Map.of(",", 0.17, ":", 0.22, ";", 0.28, " ", 0.28, "!", -0.17, "quad", 1.0, "qquad", 2.0);

    static final String BINARY_OPERATORS = "+−×·±∓÷∗⋆⊗⊕∩∪";
    static final String RELATIONS = "=<>≤≥≠≪≫≈∼≃≡∝∈⊂∣→←↔⇒";

    private MathSymbols() {}

    private static Map<String, String> parseTable(String table) {
        String[] words = table.strip().split("\\s+", -1);
        Map<String, String> entries = new LinkedHashMap<>();
        for (int index = 0; index < words.length; index += 2) {
            entries.put(words[index], words[index + 1]);
        }
        return Collections.unmodifiableMap(entries);
    }
}
