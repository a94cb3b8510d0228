#include "ui/figures/canvas/tex_symbols.h"

#include <QStringList>

namespace attnlab {

QChar texSymbol(const QString& command)
{
    // Each name is followed by its character.
    static const QStringList table =
        QString(
            "alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ "
            "nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ "
            "Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω sum Σ prod ∏ int ∫ cdot · times × odot ⊙ otimes ⊗ "
            "oplus ⊕ circ ∘ pm ± approx ≈ ne ≠ neq ≠ le ≤ leq ≤ ge ≥ geq ≥ ll ≪ gg ≫ sim ∼ propto ∝ in ∈ mid ∣ "
            "to → rightarrow → leftarrow ← gets ← Rightarrow ⇒ mapsto ↦ infty ∞ partial ∂ nabla ∇ top ⊤ intercal ⊤ "
            "ell ℓ prime ′ dots … ldots … cdots ⋯ langle ⟨ rangle ⟩ lVert ‖ rVert ‖ Vert ‖ lvert | rvert | "
            "lfloor ⌊ rfloor ⌋ forall ∀ exists ∃")
            .split(' ');
    const qsizetype at = table.indexOf(command);
    return at >= 0 && at % 2 == 0 ? table[at + 1][0] : QChar();
}

bool isTexFunction(const QString& command)
{
    static const QStringList names =
        QString("exp log ln sin cos tan tanh max min arg argmax argmin lim softmax").split(' ');
    return names.contains(command);
}

} // namespace attnlab
