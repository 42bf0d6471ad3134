//! The menu of a right click.

use egui::{Area, Button, Color32, Context, Id, Modal, Order, Ui, UiKind, vec2};
use shingle::Vec2;

use super::{Control, Dialog, Pass, theme};
use crate::Substance;
use crate::draw::Colour;
use crate::sheet::Sort;

const ROW: egui::Vec2 = vec2(170.0, 22.0);

impl Pass<'_> {
    pub(super) fn context_menu(&mut self, ctx: &Context, pixel: Vec2) {
        let (report, place) = (&self.frame.report, self.state.layout.to_point(pixel));
        let has_bodies = self.frame.pages.iter().any(|page| page.sort == Sort::Body);
        let groups = match (has_bodies, report.selected > 0) {
            (true, _) => vec![
                (0..Substance::ALL.len()).map(Control::Substance).collect(),
                vec![Control::Fix(!report.is_fixed), Control::Plots],
                vec![Control::Duplicate, Control::Copy, Control::Delete],
            ],
            (_, true) => vec![vec![Control::Plots, Control::Delete]],
            _ => vec![vec![Control::Paste, Control::Fit]],
        };
        let id = Id::unique(("context", groups.len()));
        let area = Area::new(id).kind(UiKind::Modal).order(Order::Foreground).fixed_pos(place);
        let modal = Modal::new(id)
            .area(area)
            .frame(theme::card().inner_margin(4))
            .backdrop_color(Color32::TRANSPARENT);
        let shown = modal.show(ctx, |ui| {
            ui.set_width(ROW.x);
            ui.spacing_mut().item_spacing.y = 0.0;
            for (place, group) in groups.into_iter().enumerate() {
                (place > 0).then(|| ui.separator());
                group.into_iter().for_each(|control| self.entry(ui, control));
            }
        });
        self.state.dialog = (!shown.backdrop_response.clicked()).then_some(Dialog::Context(pixel));
    }

    fn entry(&mut self, ui: &mut Ui, control: Control) {
        let button =
            Button::new(control.describe().0).right_text("").frame_when_inactive(false).min_size(ROW);
        let response = ui.add(button);
        if let Control::Substance(place) = control {
            let colour = theme::colour(Colour::rgb(Substance::ALL[place].colour));
            ui.painter().circle_filled(response.rect.right_center() - vec2(12.0, 0.0), 5.0, colour);
        }
        self.track(control, &response);
    }
}
