//! `#[derive(Record)]`.

use proc_macro2::TokenStream as Tokens;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, Field, Fields};

fn traced_field(field: &Field) -> Tokens {
    let Field { vis, ident, colon_token, ty, .. } = field;
    quote!(#vis #ident #colon_token ::rocprim::expr::Traced<#ty>)
}

pub(crate) fn expand(record: &DeriveInput) -> syn::Result<Tokens> {
    let Data::Struct(data) = &record.data else {
        return Err(Error::new_spanned(&record.ident, "only a struct can be a Record"));
    };
    let (name, visibility) = (&record.ident, &record.vis);
    let traced = format_ident!("{name}Expr");
    let about = format!("A [`{name}`] inside a closure.");
    let (parameters, arguments, bounds) = record.generics.split_for_impl();
    let generics = &record.generics;

    let traced_fields = data.fields.iter().map(traced_field);
    let body = match data.fields {
        Fields::Named(_) => quote!(#bounds { #(#traced_fields),* }),
        Fields::Unnamed(_) | Fields::Unit => quote!((#(#traced_fields),*) #bounds;),
    };
    let members: Vec<_> = data.fields.members().collect();
    let types: Vec<_> = data.fields.iter().map(|field| &field.ty).collect();

    let (expr, plumbing) = (quote!(::rocprim::expr), quote!(::rocprim::expr::plumbing));
    let flatten = quote! {
        fn flatten(self, leaves: &mut #plumbing::Leaves) {
            #(#expr::Operand::<#types>::flatten(self.#members, leaves);)*
        }
    };
    Ok(quote! {
        #[doc = #about]
        #[derive(Clone, Copy)]
        #[allow(dead_code, missing_docs)]
        #visibility struct #traced #generics #body

        impl #parameters #expr::Operand<#name #arguments> for #name #arguments #bounds {
            #flatten
        }

        impl #parameters #expr::Operand<#name #arguments> for #traced #arguments #bounds {
            #flatten
        }

        impl #parameters #expr::Value for #name #arguments #bounds {
            type Traced = #traced #arguments;

            fn describe(fields: &mut #plumbing::Fields, offset: usize) {
                #(<#types as #expr::Value>::describe(fields, offset + ::core::mem::offset_of!(Self, #members));)*
            }

            fn assemble_traced(leaves: &mut #plumbing::Leaves) -> Self::Traced {
                #traced { #(#members: <#types as #expr::Value>::assemble_traced(leaves)),* }
            }

            fn assemble(leaves: &mut #plumbing::Leaves) -> Self {
                Self { #(#members: <#types as #expr::Value>::assemble(leaves)),* }
            }
        }

        impl #parameters #expr::Record for #name #arguments #bounds {}
    })
}
